//! Other tools' formats.

use std::fs;

use hmmkit::format::{
    MatrixImport, export_cppjieba, export_json, import_cppjieba, import_jieba, import_json,
};
use hmmkit::{ErrorKind, Load, Model, Save, Score};

use crate::support::*;

pub const CPPJIEBA: &str = "#start\n-0.25 -3.14e+100 -3.14e+100 -1.5\n\
    -3.14e+100 -0.5 -1 -3.14e+100\n-0.5 -3.14e+100 -3.14e+100 -0.75\n\
    -3.14e+100 -0.25 -1.25 -3.14e+100\n-0.75 -3.14e+100 -3.14e+100 -0.5\n\
    #B\n北:-1,大:-2\n京:-1,学:-2,\n京:-3\n去:-1,大:-4\n";

pub const JSON: &str = r#"{"start": {"a": 0, "-Infinity": -Infinity}, "transition": {"a": {"a": "-inf"}},
    "emission": {"a": {"x": -0.5}}, "allowed": {"x": ["a"]}, "end": {"a": 0}}"#;

/// Three of jieba's tables for two tagged states, with shared tuples as it has them.
pub const PICKLES: [(&str, &str); 4] = [
    ("prob_start.p", "(dp0\n(S'S'\np1\nS'n'\np2\ntp3\nF-0.5\ns(S'B'\np4\ng2\ntp5\nF-3.14e+100\ns."),
    (
        "prob_trans.p",
        "(dp0\n(S'S'\np1\nS'n'\np2\ntp3\n(dp4\ng3\nF-0.25\nss(S'B'\ng2\nt(dp5\ng3\nF-1.0\nss.",
    ),
    ("prob_emit.p", "(dp0\n(VS\np1\nVn\np2\ntp3\n(dp4\nV\\u4e00\np5\nF-2.0\nss."),
    ("char_state_tab.p", "(dp0\nV\\u4e00\np1\n((VS\np2\nVn\np3\ntp4\ntp5\nsV\\u4e01\np6\ng5\ns."),
];

#[test]
fn jieba_pickles() {
    let folder = tempfile::tempdir().unwrap();
    assert_error(import_jieba(folder.path()), ErrorKind::Io, "finalseg or posseg");
    PICKLES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let model = import_jieba(folder.path()).unwrap();
    assert_eq!(
        (joined(model.states()), joined(model.allowed('丁').unwrap())),
        ("B-n S-n".into(), "S-n".into())
    );
    assert_eq!(
        (model.transition("B-n", "S-n").log_prob(), model.start("B-n").floor_hits()),
        (-1.0, 1)
    );

    let deep = [&b"\x80\x02)"[..], &[0x85; 300_000], b"."].concat();
    let doubling: String = (0..60).map(|at| format!("(g{at}\ng{at}\ntp{}\n", at + 1)).collect();
    for bad in [
        &b"cos\nsystem\n(S'true'\ntR."[..],
        b"(dp0\n",
        &deep,
        format!("Va\np0\n{doubling}.").as_bytes(),
    ] {
        fs::write(folder.path().join("prob_emit.p"), bad).unwrap();
        assert!(import_jieba(folder.path()).unwrap_err().to_string().contains("prob_emit.p"));
    }
}

#[test]
fn pickles_of_python_3_load_alike() {
    let folder = tempfile::tempdir().unwrap();
    PICKLES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let expected = import_jieba(folder.path()).unwrap();
    let windows = PICKLES[3].1.replace('\n', "\r\n");
    // What `pickle.dumps` gives in protocols 0 to 5.
    let protocols: [&[u8]; 6] = [
b"(dp0\x0aV\x5cu4e00\x0ap1\x0a((VS\x0ap2\x0aVn\x0ap3\x0atp4\x0atp5\x0asV\x5cu4e01\x0ap6\x0ag5\x0as.",
b"}q\x00(X\x03\x00\x00\x00\xe4\xb8\x80q\x01((X\x01\x00\x00\x00Sq\x02X\x01\x00\x00\x00nq\x03tq\x04tq\x05X\x03\x00\x00\x00\xe4\xb8\x81q\x06h\x05u.",
b"\x80\x02}q\x00(X\x03\x00\x00\x00\xe4\xb8\x80q\x01X\x01\x00\x00\x00Sq\x02X\x01\x00\x00\x00nq\x03\x86q\x04\x85q\x05X\x03\x00\x00\x00\xe4\xb8\x81q\x06h\x05u.",
b"\x80\x03}q\x00(X\x03\x00\x00\x00\xe4\xb8\x80q\x01X\x01\x00\x00\x00Sq\x02X\x01\x00\x00\x00nq\x03\x86q\x04\x85q\x05X\x03\x00\x00\x00\xe4\xb8\x81q\x06h\x05u.",
b"\x80\x04\x95\x1f\x00\x00\x00\x00\x00\x00\x00}\x94(\x8c\x03\xe4\xb8\x80\x94\x8c\x01S\x94\x8c\x01n\x94\x86\x94\x85\x94\x8c\x03\xe4\xb8\x81\x94h\x05u.",
b"\x80\x05\x95\x1f\x00\x00\x00\x00\x00\x00\x00}\x94(\x8c\x03\xe4\xb8\x80\x94\x8c\x01S\x94\x8c\x01n\x94\x86\x94\x85\x94\x8c\x03\xe4\xb8\x81\x94h\x05u.",
    ];
    for bytes in protocols.into_iter().chain([windows.as_bytes()]) {
        fs::write(folder.path().join(PICKLES[3].0), bytes).unwrap();
        assert_eq!(import_jieba(folder.path()).unwrap(), expected);
    }

    let shared =
        format!("(Va\n((VS\nVn\ntp0\n{}tp1\n{}d.", "g0\n".repeat(9000), "Va\ng1\n".repeat(9000));
    fs::write(folder.path().join(PICKLES[3].0), shared).unwrap();
    assert_error(import_jieba(folder.path()), ErrorKind::LimitExceeded, "unpacks to more");
}

#[test]
fn cppjieba_both_ways() {
    let model = import_cppjieba(reader(&CPPJIEBA.replace("去:-1", ",:-2,::-3"))).unwrap();
    assert_eq!((model.transition("B", "B"), model.start("E").floor_hits()), (Score::IMPOSSIBLE, 1));
    assert_eq!([',', ':'].map(|sign| model.emission("S", sign).log_prob()), [-2.0, -3.0]);
    assert_error(export_cppjieba(&model), ErrorKind::Unsupported, "the symbol ','");

    let seg = builtin::<Model<String, char>>("jieba-seg");
    assert_eq!(
        import_cppjieba(reader(&export_cppjieba(&seg).unwrap())).unwrap().dense(),
        seg.dense()
    );
}

#[test]
fn cppjieba_refusals() {
    let file = import_cppjieba(reader(CPPJIEBA)).unwrap().to_ron().unwrap();
    for (old, new, reason) in [
        ("\"M\"", "\"X\"", "states other than"),
        ("end:", "allowed: {'北': [\"B\"]}, end:", "allowed sets"),
        ("\"S\": 0.0", "\"S\": -1.0", "`end` table"),
        ("\"M\": -1.25", "\"M\": -3.14e100", "from M to M"),
        ("{'京': -3.0}", "{}", "no emissions"),
        ("'北'", "'#'", "starts with '#'"),
    ] {
        assert_error(
            export_cppjieba(&Model::from_ron(&file.replace(old, new)).unwrap()),
            ErrorKind::Unsupported,
            reason,
        );
    }
    for (old, new, cause) in [
        (" -1.5", "", "line 2: 3 numbers"),
        ("学:-2", "学:NaN", "line 9: \"NaN\" is not a log probability"),
        ("学:-2", "学校:-2", "line 9: pair 2"),
        ("去:-1,大:-4\n", "", "ends after 8 of its 9 rows"),
        ("大:-4\n", "大:-4\nmore", "line 12"),
    ] {
        assert_error(
            import_cppjieba(reader(&CPPJIEBA.replace(old, new))),
            ErrorKind::Syntax,
            cause,
        );
    }
}

#[test]
fn json_as_python_writes_it() {
    let import = |text: &str| import_json::<String, String>(reader(text));
    let model = import(JSON).unwrap();
    assert_eq!(
        (joined(model.states()), model.start("-Infinity")),
        ("a -Infinity".into(), Score::IMPOSSIBLE)
    );
    assert!(serde_json::from_str::<serde_json::Value>(&export_json(&model).unwrap()).is_ok());
    assert_error(import(&JSON.replace("\"end\"", "\"ends\"")), ErrorKind::Syntax, "line 2, column");
    assert_error(
        import(&JSON.replace("\"x\": -0.5", "\"x\": -0.5, \"x\": -1")),
        ErrorKind::InvalidModel,
        "listed twice",
    );
    assert_error(
        import(&JSON.replace("\"end\"", "\"new\": 1, \"version\": 3, \"end\"")),
        ErrorKind::NewerVersion,
        "version 3",
    );
    let tricky = r#"\": -Infinity, \\"#;
    let model = import(&JSON.replace("\"a\"", &format!("\"{tricky}\""))).unwrap();
    assert_eq!(joined(model.states()), r#"": -Infinity, \ -Infinity"#);
    assert_error(import(&JSON.replace(" 0,", "\u{3000}0,")), ErrorKind::Syntax, "U+3000");
    let plain = r#"{"start": {"a": 1}, "transition": {}, "emission": {"a": {"x": 0.5}}}"#;
    assert_error(import(plain), ErrorKind::InvalidModel, "\"scale\": \"Probability\"");
    assert!(import(&format!("{{\"x\": {}", "[".repeat(100_000))).is_err());
}

fn matrices(import: MatrixImport, files: [&str; 3]) -> hmmkit::Result<TextModel> {
    let [a, b, start] = std::array::from_fn(|at| reader(files[at]).named(["A", "B", "init"][at]));
    import.read(start, a, b)
}

#[test]
fn matrices_as_numpy_pandas_and_spreadsheets_write_them() {
    let named =
        || MatrixImport::new().states(["Rainy", "Sunny"]).symbols(["walk", "shop", "clean"]);
    for (import, files) in [
        (named(), ["0.7 0.3\n0.4 0.6", "0.1\t0.4\t0.5\r\n0.6\t0.3\t0.1\r\n", "0.6, 0.4"]),
        (named(), ["sep=;\r0.7;0.3\r0.4;0.6", "0.1,0.4,0.5\r0.6,0.3,0.1\r", "0.6\r0.4"]),
        (
            named(),
            [
                "# A\n7.000000000000000e-01 3e-01\n\n .4  .6 ",
                "\u{feff}0.1;0.4;0.5;\n\"0.6\";0.3;0.1;\n;;;",
                "0.6\n0.4\n",
            ],
        ),
        (
            MatrixImport::new(),
            [
                ",Rainy,Sunny\nRainy,0.7,0.3\nSunny,0.4,0.6",
                "walk,shop,clean\n0.1,0.4,0.5\n0.6,0.3,0.1",
                "Rainy,0.6\nSunny,0.4",
            ],
        ),
        (
            MatrixImport::new(),
            [
                "Rainy 0.7 0.3\nSunny 0.4 0.6",
                "state\twalk\tshop\tclean\nRainy\t0.1\t0.4\t0.5\nSunny\t0.6\t0.3\t0.1",
                ",0\nRainy,0.6\nSunny,0.4",
            ],
        ),
    ] {
        let (model, weather) = (matrices(import, files).unwrap(), builtin::<TextModel>("weather"));
        assert!(
            model.dense() == weather.dense() && model.emissions().eq(weather.emissions()),
            "{files:?}"
        );
    }
}

#[test]
fn names_in_matrices_are_kept() {
    let names = |import, files: [&str; 3]| {
        let model = matrices(import, files).unwrap();
        let weights = model.emissions().map(|entry| format!("{:.1}", entry.2.prob()));
        assert_eq!(joined(weights), "0.1 0.4 0.5 0.6 0.3 0.1", "{files:?}");
        format!("{} | {}", joined(model.states()), joined(model.symbols()))
    };
    let (a, start) = ("0.7 0.3\n0.4 0.6", "0.6 0.4");
    for (heading, mark, expected) in [
        ("#,$,a", ",", "# $ a"),
        ("# $ a", " ", "# $ a"),
        ("#\t$\ta b", "\t", "# $ a b"),
        ("\",\",;,7", ",", ", ; 7"),
        ("# x,y,z", ",", "x y z"),
        ("# From a survey in May\n# x y z", " ", "x y z"),
        ("1,2,3", ",", "1 2 3"),
        ("a,1,2", ",", "a 1 2"),
        ("# The emission matrix", " ", "0 1 2"),
        ("# 0.2 0.3 0.5", " ", "0 1 2"),
    ] {
        let b = format!("{heading}\n{}", "0.1 0.4 0.5\n0.6 0.3 0.1".replace(' ', mark));
        assert_eq!(names(MatrixImport::new(), [a, &b, start]), format!("0 1 | {expected}"));
    }
    let b = "0.1 0.4 0.5\n0.6 0.3 0.1";
    for (files, expected) in [
        (["# hot cold\n0.7 0.3\n0.4 0.6", b, start], "hot cold"),
        (["0,1\n0.7,0.3\n0.4,0.6", b, "0\n0.6\n0.4"], "0 1"),
        (["\t0\t1\n0\t0.7\t0.3\n1\t0.4\t0.6", b, "\t0\n0\t0.6\n1\t0.4"], "0 1"),
        (["\"V1\" \"V2\"\n\"1\" 0.7 0.3\n\"2\" 0.4 0.6", b, "\"x\"\n\"1\" 0.6\n\"2\" 0.4"], "1 2"),
        (["#,0.7,0.3\n;,0.4,0.6", b, start], "# ;"),
    ] {
        assert_eq!(names(MatrixImport::new(), files), format!("{expected} | 0 1 2"));
    }
    let from_r = [
        ",V1,V2\n\"1\",0.7,0.3\n\"2\",0.4,0.6",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0.1,0.4,0.5\n\"2\",0.6,0.3,0.1",
        "\"\",\"x\"\n\"1\",0.6\n\"2\",0.4",
    ];
    assert_eq!(names(MatrixImport::new().states(["a", "b"]), from_r), "a b | V1 V2 V3");
}

#[test]
fn given_names_may_not_reorder_those_of_the_files() {
    let files = [",R,S\nR,0.7,0.3\nS,0.4,0.6", "# w c\n0.1 0.9\n0.6 0.4", "0.6 0.4"];
    let import = MatrixImport::new;
    assert!(matrices(import().states(["R", "Sunny"]).symbols(["w", "c"]), files).is_ok());
    for swapped in [import().states(["S", "R"]), import().symbols(["c", "w"])] {
        let error = matrices(swapped, files).unwrap_err().to_string();
        assert!(error.contains("in the files' order"), "{error}");
    }
}

#[test]
fn bad_matrices_name_the_file() {
    for (files, cause) in [
        (["1 0\n1", "1\n1", "1 0"], "A: line 2: this row has 1 numbers, but the first has 2"),
        (["1 0", "1\n1", "1 0"], "A: the transition matrix has 1 rows and 2 columns"),
        (["1 0\n0 1", "1\n-1", "1 0"], "B: line 2: -1 is a negative probability"),
        (
            ["1 0\n0 1", "1\n1", "0,5;0,5"],
            "init: line 1: \"0,5\" is not a number: write it plainly",
        ),
        (["1 0\n0 1", ",,x\n,a,1", "1 0"], "B: line 2: the first cell of the row is empty"),
        (["1;0\n0,1", "1\n1", "1 0"], "one separator in the whole file"),
        (["1 0\n0 1", "0.5 0.5\n1 0\n0 1", "1 0"], "B: the emission matrix has 3 rows"),
        ([",1,2\n1,1,0\n2,0,1", ",x\n2,1\n1,1", "1 0"], "A: the states are"),
        (["1 0\n0 1", "", "1 0"], "B: there are no numbers"),
        (["a 1 0\nb 0 1", "b 1\na 1", "1 0"], "B: the states are"),
    ] {
        let error = matrices(MatrixImport::new(), files).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
