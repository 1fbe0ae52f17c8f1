//! Loading and saving RON.

use hmmkit::text::{Segmenter, Tagger};
use hmmkit::{Counts, ErrorKind, Load, Model, Save, Scale};
use serde::{Deserialize, Serialize};

use crate::support::*;

const FILE: &str = r#"Model(
    version: 1,
    scale: Probability,
    start: {"b": 0.6, "a": 0.4},
    transition: {"a": {"a": 1.0}},
    emission: {"a": {'中': 0.1, "文": 0.9}},
)"#;

fn load_with(old: &str, new: &str) -> hmmkit::Result<TextModel> {
    assert!(FILE.contains(old));
    TextModel::from_ron(&FILE.replacen(old, new, 1))
}

#[test]
fn characters_and_strings_are_the_same_keys() {
    assert_eq!(joined(TextModel::from_ron(FILE).unwrap().symbols()), "中 文");
    assert_eq!(joined(Model::<char, char>::from_ron(FILE).unwrap().symbols()), "中 文");
    assert_eq!(joined(load_with("'中'", "7").unwrap().symbols()), "7 文");
    assert_error(load_with("\"文\"", "\"中\""), ErrorKind::InvalidModel, "\"中\" is listed twice");
}

#[test]
fn labels_load_as_any_type_that_spells_them() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    enum Place {
        B,
        End,
    }
    let model = Model::builder()
        .start([(Place::B, 1.0)])
        .transition(Place::B, [(Place::End, 1.0)])
        .emission(Place::End, [(7u8, 1.0)])
        .build()
        .unwrap();
    let as_text = TextModel::from_ron(&model.to_ron().unwrap()).unwrap();
    assert_eq!([joined(as_text.states()), joined(as_text.symbols())], ["B End", "7"]);
    assert_eq!(Model::from_ron(&as_text.to_ron().unwrap()).ok(), Some(model));
    let error = assert_error(Model::<Place, char>::from_ron(FILE), ErrorKind::WrongKind, "\"b\"");
    assert_eq!(error.line(), Some(4));
}

#[test]
fn weights_that_could_be_probabilities_need_a_scale() {
    assert_error(load_with("scale: Probability,", ""), ErrorKind::InvalidModel, "write `scale");
    assert_eq!(load_with("Probability", "Log").unwrap().start("b").log_prob(), 0.6);
    for (start, other) in [(0.0, 0.0), (0.5, -0.5), (0.5, 2.0), (1.0, f64::NEG_INFINITY)] {
        let tables = format!(
            "start: {{'a': {start:?}}}, transition: {{}}, emission: {{'a': {{'x': {other:?}}}}}"
        );
        let model = TextModel::from_ron(&format!("Model(version: 1, {tables})")).unwrap();
        assert_eq!(model.start("a").log_prob(), start);
    }
}

#[test]
fn another_scale_keeps_what_is_possible() {
    let logs = |weight| {
        let row =
            [('a', weight), ('b', hmmkit::MIN_FLOAT), ('c', -900.0), ('d', f64::NEG_INFINITY)];
        Model::<char, char>::builder()
            .scale(Scale::Log)
            .start(row)
            .end([('a', 0.0)])
            .build()
            .unwrap()
    };
    let plain = logs(2f64.ln()).to_scale(Scale::Probability).unwrap();
    #[cfg(feature = "interchange")]
    {
        let json: serde_json::Value = hmmkit::format::export_json(&plain).unwrap().parse().unwrap();
        let tiny = f64::MIN_POSITIVE;
        assert_eq!(json["start"], serde_json::json!({"a": 2.0, "b": tiny, "c": tiny, "d": 0.0}));
        assert_eq!(json["end"]["a"], 1.0);
    }
    assert!(plain.to_scale(Scale::Log).unwrap().to_ron().unwrap().contains("'d': -inf"));
    assert_error(logs(800.0).to_scale(Scale::Probability), ErrorKind::Unsupported, "800");
}

#[test]
fn a_full_width_space_is_a_label_in_quotes_and_an_error_outside() {
    let model = load_with("'中'", "/* /* a */ it's */ '\u{3000}'").unwrap();
    assert_eq!(joined(model.symbols()), "\u{3000} 文");
    for (old, new) in
        [("    start", "\u{3000}start"), (" 0.6", "\u{3000}0.6"), (" \"a\"", " \u{3000}\"a\"")]
    {
        assert_eq!(assert_error(load_with(old, new), ErrorKind::Syntax, "U+3000").line(), Some(4));
    }
}

#[test]
fn an_io_error_is_the_source() {
    let error = TextModel::load("no/such.ron").unwrap_err();
    let source = std::error::Error::source(&error).unwrap().downcast_ref::<std::io::Error>();
    assert_eq!(source.unwrap().kind(), std::io::ErrorKind::NotFound);
}

#[test]
fn states_come_in_order_of_first_mention_unless_declared() {
    assert_eq!(joined(TextModel::from_ron(FILE).unwrap().states()), "b a");
    assert_eq!(joined(load_with("scale:", "end: {\"z\": 1}, scale:").unwrap().states()), "z b a");
    assert_eq!(
        joined(load_with("0.9}},", "0.9}}, states: [\"a\", \"c\", \"b\"],").unwrap().states()),
        "a c b"
    );
}

#[test]
fn awkward_labels_survive() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    enum Side {
        Left,
        Right(u8),
    }
    let signs = [',', ':', '"', '\'', ' ', '\\', '\n', '\r', '\0', '\u{feff}', '😀']
        .map(|sign| (sign, 0.1));
    let (left, right) = ((Side::Left, 'x'), (Side::Right(3), '"'));
    let model = Model::builder()
        .start([(left.clone(), 0.1 + 0.2)])
        .emission(right, signs)
        .description("\"quoted\"\n")
        .build()
        .unwrap();
    let text = model.to_ron().unwrap();
    assert_eq!(Model::from_ron(&text.replace('\n', "\r\n")).ok(), Some(model));
    let as_strings = Model::<(Side, char), String>::from_ron(&text).unwrap();
    assert_eq!(Model::from_ron(&as_strings.to_ron().unwrap()).ok(), Some(as_strings));
}

#[test]
fn the_built_in_chinese_models_save_as_they_were_loaded() {
    for name in ["jieba-seg", "jieba-pos"] {
        let file = format!("{}/src/registry/builtin/{name}.ron", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
        assert!(builtin::<Model<String, char>>(name).to_ron().unwrap() == text, "{name}");
    }
}

#[test]
fn bad_files_name_the_key_or_the_place() {
    use ErrorKind::*;
    for (old, new, kind, words) in [
        ("\"a\": 0.4", "\"b\": 0.4", InvalidModel, "start: \"b\" is listed twice"),
        (
            "{\"a\": {\"a\": 1.0}}",
            "{\"a\": {}, \"a\": {}}",
            InvalidModel,
            "transition: \"a\" is listed twice",
        ),
        ("scale:", "start: {}, scale:", Syntax, "start"),
        ("emission", "emision", Syntax, "line 6, column 5: Unexpected field named `emision`"),
        ("0.9", "1e999", InvalidModel, "emission[\"a\"][\"文\"]: inf is infinite"),
        ("0.9", "NaN", InvalidModel, "emission[\"a\"][\"文\"]: NaN is not a number"),
        ("1.0", "-0.5", InvalidModel, "transition[\"a\"][\"a\"]: -0.5 is a negative probability"),
        (
            "scale:",
            "states: [\"a\"], scale:",
            InvalidModel,
            "start: the state \"b\" is not declared",
        ),
        ("{\"b\": 0.6, \"a\": 0.4}", "{}", InvalidModel, "no state can start"),
        ("version: 1,", "", Syntax, "version"),
        ("version: 1,", "version: 0,", Syntax, "no version 0"),
        ("version: 1,", "version: 3,", NewerVersion, "version 3"),
        (
            "version: 1,",
            "order: Second((1, [2])), version: 3, more: true,",
            NewerVersion,
            "version 3",
        ),
        ("0.9}},\n)", "0.", Syntax, "cut short"),
        ("Model(", "Tagger(", WrongKind, "this is a Tagger"),
    ] {
        assert_error(load_with(old, new), kind, words);
    }
    assert_error(Tagger::from_ron(FILE), WrongKind, "this is a Model");
    assert_error(Counts::<String, String>::from_ron(FILE), WrongKind, "this is a Model");
    assert_error(Segmenter::from_ron(FILE), WrongKind, "states named B, M, E and S");
    assert_error(
        Tagger::from_ron(&FILE.replace("Model(\n    version: 1", "Tagger(version: 7")),
        NewerVersion,
        "version 7",
    );
}

#[test]
fn every_truncation_and_deep_nesting_is_an_error() {
    for (end, _) in FILE.char_indices() {
        assert_error(TextModel::from_ron(&FILE[..end]), ErrorKind::Syntax, "line");
    }
    for opening in ["[", "(", "{", "Some(", "/*"] {
        for place in ["version: 1,", "\"b\"", "0.6"] {
            assert!(load_with(place, &format!("x: {}", opening.repeat(100_000))).is_err());
            assert!(load_with(place, &opening.repeat(100_000)).is_err());
        }
    }
    assert_error(load_with("\"b\"", &"[".repeat(200)), ErrorKind::Syntax, "nested too deeply");
}

#[test]
fn files_as_people_save_them_load_alike() {
    let clean = TextModel::from_ron(FILE).unwrap();
    let windows = format!("\u{feff}{}\r\n\r\n", FILE.replace('\n', "  \r\n"));
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        windows.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
    };
    assert_eq!(TextModel::from_ron(&windows).unwrap(), clean);
    let mac = format!("// A comment\n{FILE}").replace('\n', "\r");
    assert_eq!(TextModel::read(mac.as_bytes()).unwrap(), clean);
    for bytes in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(TextModel::read(&bytes[..]).unwrap(), clean);
    }
    assert_error(TextModel::read(&b"Model(\r\xd6\xd0"[..]), ErrorKind::Encoding, "line 2");
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(hmmkit::limits::MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(
        assert_error(TextModel::load(file.path()), ErrorKind::LimitExceeded, "too large").file(),
        Some(file.path())
    );
}

#[cfg(unix)]
#[cfg(feature = "files")]
#[test]
fn saving_replaces_a_file_whole_through_a_link_and_keeps_its_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real.ron", "link.ron"].map(|name| folder.path().join(name));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    let old = fs::File::open(&real).unwrap();

    let model = TextModel::from_ron(FILE).unwrap();
    model.save(&link).unwrap();
    assert_eq!(TextModel::load(&real).unwrap(), model);
    assert_eq!(
        std::io::read_to_string(old).unwrap(),
        "old",
        "the old file was written over in place"
    );
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
