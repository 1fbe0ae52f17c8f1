//! Output never destroys anything.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::process::Command;

use super::{Run, Shell};
use crate::interchange::PICKLES;

/// Runs `script` in `sh`, where `hmmkit` is the command.
fn sh(shell: &Shell, script: &str) -> Run {
    let script = format!("hmmkit() {{ \"$0\" \"$@\"; }}; {script}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_hmmkit")]).current_dir(shell.0.path());
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

#[track_caller]
fn succeed(shell: &Shell, script: &str) -> String {
    let run = sh(shell, &format!("set -e; {script}"));
    assert_eq!(run.status, 0, "{script}: {run:?}");
    run.stdout
}

fn with_model() -> Shell {
    let shell = Shell::new();
    shell.write("v.ron", include_str!("../../../src/registry/builtin/weather.ron"));
    shell.write("days", "walk shop\n");
    shell
}

#[test]
fn no_input_is_written_over_under_any_name() {
    let shell = with_model();
    PICKLES.iter().for_each(|(name, text)| _ = shell.write(name, text));
    let before = succeed(&shell, "ln -s v.ron soft.ron; ln v.ron hard.ron; cat *");
    for arguments in [
        "explain -m v.ron days -o v.ron",
        "export json -m v.ron -o ./v.ron",
        "export json -m soft.ron -o v.ron",
        "export json -m v.ron -o soft.ron",
        "export json -m v.ron -o hard.ron",
        "export json -m v --model-dir . -o v.ron",
        "export json -m v.ron >> v.ron",
        "export json -m v.ron -o /dev/stdout >> v.ron",
        "explain -m weather -o days < days",
        "fit -m v.ron - -o days < days",
        "import jieba . -o prob_emit.p",
        "import json days -o days",
        "train segmenter missing.seg days -o days",
        "cut v.ron --words days >> days",
    ] {
        let run = sh(&shell, &format!("hmmkit {arguments}"));
        assert!(run.status == 2 && run.stderr.contains("is an input"), "{arguments}: {run:?}");
    }
    assert_eq!(succeed(&shell, "cat *"), before);
    assert_ne!(succeed(&shell, "hmmkit fit -m v.ron days -o v.ron; cat *"), before);
}

#[test]
fn an_output_that_cannot_be_written_fails_before_anything_is_read() {
    let shell = with_model();
    succeed(&shell, "echo old > kept; chmod 444 kept; ln -s loop loop");
    for command in ["train segmenter missing.seg", "fit --states 2 missing", "import json missing"]
    {
        for output in ["nodir/x.ron", "nodir/", ".", "kept", "loop"] {
            shell.assert_fails(
                &format!("{command} -o {output}"),
                1,
                &format!("hmmkit: {output}: "),
            );
        }
    }
    assert_eq!(shell.read("kept"), "old\n");
    assert_eq!(shell.run("info -m no.ron", "").stderr.matches("os error").count(), 1);
}

#[test]
fn descriptors_pipes_and_links_are_written_through() {
    let shell = Shell::new();
    let (export, long) = ("hmmkit export json -m weather -o", "n".repeat(255));
    let json = shell.output("export json -m weather", "");
    for (script, expected) in [
        (format!("echo a > log; {export} /dev/stdout >> log; cat log"), format!("a\n{json}")),
        (format!("echo a > log; {export} /dev/fd/3 3>> log; cat log"), format!("a\n{json}")),
        (format!("(echo a; {export} /dev/stdout; echo b) > log; cat log"), format!("a\n{json}b\n")),
        (format!("mkfifo pipe; cat pipe & {export} pipe; wait; test -p pipe"), json.clone()),
        (format!("ln -s target link; {export} link; test -L link; cat target"), json.clone()),
        (format!("echo a > one; ln one two; {export} one; cat two one"), format!("a\n{json}")),
        (format!("{export} {long}; cat {long}"), json.clone()),
    ] {
        assert_eq!(succeed(&shell, &script), expected, "{script}");
    }
}

#[test]
fn the_owner_and_the_mode_are_kept() {
    let shell = Shell::new();
    let file = shell.0.path().join("theirs");
    succeed(&shell, "echo old > theirs; chmod 600 theirs");
    // Only root can give a file away. For anyone else, this tests the mode alone.
    _ = chown(&file, Some(1234), Some(1234));
    let access = || fs::metadata(&file).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = access();
    shell.output("export json -m weather -o theirs", "");
    assert!(access() == before && shell.read("theirs").starts_with('{'));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_in_the_middle_of_writing_leaves_the_old_file_alone() {
    let shell = Shell::new();
    shell.write("out", "old").write("linked", "old");
    succeed(&shell, "ln linked twin");
    for name in ["out", "linked"] {
        // Passing the limit on a file's size raises a signal that, like SIGINT, has no handler.
        let export = format!("hmmkit export json -m jieba-seg -o {name}");
        let run = sh(&shell, &format!("ulimit -c 0; ulimit -f 8; {export}; echo $?; ls -A; cat *"));
        assert_eq!(run.stdout, "153\nlinked\nout\ntwin\noldoldold");
    }
}

#[test]
fn a_file_in_a_closed_folder_is_refused() {
    use std::os::unix::process::CommandExt;

    let shell = Shell::new();
    succeed(
        &shell,
        "cp \"$0\" .; chmod 755 . hmmkit; mkdir d; echo old > d/f; chmod 666 d/f; chmod 555 d",
    );
    let mut command = Command::new("sh");
    command.args(["-c", "./hmmkit export json -m weather -o d/f"]).current_dir(shell.0.path());
    // No folder is closed to root.
    if fs::metadata(shell.0.path()).unwrap().uid() == 0 {
        command.uid(1234).gid(1234);
    }
    let message = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert_eq!(succeed(&shell, "chmod 755 d; ls -A d; cat d/f"), "f\nold\n");
    assert!(message.contains("cannot be replaced whole, as its folder"), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_acl_is_neither_lost_nor_gained() {
    const ACL: &str = "system.posix_acl_access";
    // Linux's form: a version, then a tag, permissions and an id for the owner, the user 1234, the
    // group, the mask and all others.
    let mut acl = 2u32.to_le_bytes().to_vec();
    for (tag, permissions, id) in
        [(1u16, 6u16, !0u32), (2, 6, 1234), (4, 0, !0), (16, 6, !0), (32, 0, !0)]
    {
        acl.extend(
            [&tag.to_le_bytes()[..], &permissions.to_le_bytes(), &id.to_le_bytes()].concat(),
        );
    }
    let shell = Shell::new();
    let folder = shell.0.path();
    succeed(&shell, "echo old > shared; echo old > private; chmod 640 private");
    match xattr::set(folder.join("shared"), ACL, &acl) {
        Err(cause) if cause.kind() == std::io::ErrorKind::Unsupported => {
            return eprintln!("skipped: this file system has no ACLs");
        }
        set => set.unwrap(),
    }
    shell.output("export json -m weather -o shared", "");
    assert_eq!(xattr::get(folder.join("shared"), ACL).unwrap().as_ref(), Some(&acl));

    xattr::set(folder, "system.posix_acl_default", &acl).unwrap();
    shell.output("export json -m weather -o private", "");
    assert_eq!(xattr::get(folder.join("private"), ACL).unwrap(), None);
    assert_eq!(fs::metadata(folder.join("private")).unwrap().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn what_would_fill_the_memory_is_refused() {
    let shell = Shell::new();
    let entries = "1:0,".repeat(5_000_000);
    shell.write("big.ron", format!("Model(version: 1, start: {{{entries}}})"));
    shell.write("big.json", format!("{{\"start\": {{{}", entries.replace('1', "\"\"")));
    shell.write("nests.json", format!("{{\"states\": [[{}", "{\"\":0},".repeat(1_000_000)));
    shell.write("wide", "0,".repeat(5_000_000)).write("lines", "a\n".repeat(5_000_000));
    for arguments in [
        "info -m big.ron",
        "import json big.json -o m.ron",
        "import json nests.json -o m.ron",
        "import matrices wide wide wide -o m.ron",
        "fit --states 2 lines -o m.ron --threads 1",
    ] {
        let run = sh(&shell, &format!("ulimit -v 400000; hmmkit {arguments}"));
        assert!(
            run.status == 1 && run.stderr.contains("not enough memory"),
            "{arguments}: {run:?}"
        );
    }
}
