//! Reading a pickle as data, through serde-pickle.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::{fs, thread};

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde_pickle::DeOptions;

use crate::error::{Result, error};
use crate::limits::MAX_PICKLE_BYTES;

pub(super) fn unpickle<T: DeserializeOwned + Send>(path: &Path) -> Result<T> {
    read(path).map_err(|error| error.in_file(path))
}

fn read<T: DeserializeOwned + Send>(path: &Path) -> Result<T> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MAX_PICKLE_BYTES + 1).read_to_end(&mut bytes)?;
    let bytes = without_sharing(&bytes).unwrap_or(bytes);
    if bytes.len() as u64 > MAX_PICKLE_BYTES {
        return Err(error!(
            LimitExceeded,
            "the pickle is too large: the limit is {MAX_PICKLE_BYTES} bytes"
        ));
    }
    // A pickle can nest once for each byte, and serde-pickle recurses that deep. The stack is only
    // reserved: an ordinary file never touches it.
    let deep_stack = thread::Builder::new().stack_size((1 << 20) + 256 * bytes.len());
    let parse = move || serde_pickle::from_slice(&bytes, DeOptions::new().decode_strings());
    match thread::scope(|scope| deep_stack.spawn_scoped(scope, parse).map(|parser| parser.join()))?
    {
        Ok(parsed) => parsed.map_err(|cause| error!(Syntax, "not one of jieba's tables: {cause}")),
        Err(_) => Err(error!(Syntax, "not one of jieba's tables")),
    }
}

/// Writes out each shared string or tuple of a text pickle in full. serde-pickle 1.2 forgets the
/// contents of a tuple after its first use, and jieba's tables use theirs many times.
///
/// Any other kind of pickle gives `None`. It stops early once the result is past the size limit.
fn without_sharing(mut rest: &[u8]) -> Option<Vec<u8>> {
    let (mut plain, mut marks) = (Vec::new(), Vec::new());
    let mut memo: HashMap<&[u8], Option<Range<usize>>> = HashMap::default();
    // Where the newest object starts in `plain`, if nothing can be added to it later.
    let mut newest = None;
    while let Some(&opcode) = rest.first().filter(|_| plain.len() as u64 <= MAX_PICKLE_BYTES) {
        let len = if b"SVFIpg".contains(&opcode) {
            rest.iter().position(|&byte| byte == b'\n')? + 1
        } else {
            1
        };
        let (instruction, here) = (rest.split_off(..len)?, plain.len());
        match opcode {
            b'p' => _ = memo.insert(&instruction[1..], newest.map(|start| start..here)),
            b'g' => plain.extend_from_within(memo.get(&instruction[1..])?.clone()?),
            _ => plain.extend_from_slice(instruction),
        }
        match opcode {
            b'S' | b'V' | b'F' | b'I' | b'g' => newest = Some(here),
            b't' => newest = Some(marks.pop()?),
            b'd' => newest = marks.pop().and(None),
            b'(' => marks.push(here),
            b's' | b'.' => newest = None,
            b'p' => {}
            _ => return None,
        }
    }
    Some(plain)
}
