//! Models by name.

use std::fs;
use std::sync::Arc;

use hmmkit::text::Segmenter;
use hmmkit::{ErrorKind, Model, ModelKind, Registry, Save};

use crate::support::*;

#[test]
fn folders_come_in_order_after_memory_and_before_the_built_ins() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (weather, boxes) = (builtin::<TextModel>("weather"), builtin::<TextModel>("boxes"));
    weather.save(first.path().join("mine.ron")).unwrap();
    boxes.save(second.path().join("mine.ron")).unwrap();
    boxes.save(second.path().join("weather.ron")).unwrap();
    let registry = Registry::new().with_dir(first.path()).with_dir(second.path());

    assert_eq!(
        (registry.load("mine").unwrap(), registry.load("weather").unwrap()),
        (weather, boxes.clone())
    );
    assert_eq!(
        registry.names(),
        ["boxes", "jieba", "jieba-pos", "jieba-seg", "jieba-tagged", "mine", "weather"]
    );
    assert_eq!(
        registry.with_model("mine", TextModel::clone(&boxes)).load("mine").ok(),
        Some(boxes)
    );
}

#[test]
fn a_model_from_memory_loads_as_any_type_that_fits() {
    let model = Model::builder()
        .start([("S", 1.0)])
        .transition("S", [("S", 1.0)])
        .emission("S", [('a', 1.0)]);
    let registry = Registry::new().with_model("letters", model.build().unwrap());
    assert_eq!(joined(registry.load::<Segmenter>("letters").unwrap().worker().cut("aa")), "a a");
}

#[test]
fn reloading_takes_a_changed_file_but_not_a_broken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (file, registry) =
        (folder.path().join("mine.ron"), Registry::new().with_dir(folder.path()));
    let (old, new) = (builtin::<TextModel>("weather"), builtin::<TextModel>("boxes"));
    let load = || registry.load::<TextModel>("mine").unwrap();
    old.save(&file).unwrap();
    assert_eq!(load(), old);
    fs::write(&file, "Model(").unwrap();
    assert_error(registry.reload::<TextModel>("mine"), ErrorKind::Syntax, "mine.ron");
    new.save(&file).unwrap();
    assert_eq!(load(), old);
    assert_eq!((registry.reload("mine").unwrap(), load()), (new.clone(), new));
}

#[test]
fn threads_share_one_copy() {
    let registry = Registry::new();
    let load = || registry.load::<TextModel>("boxes").unwrap();
    let models = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(load)).map(|thread| thread.join().unwrap())
    });
    assert!(models.iter().all(|model| Arc::ptr_eq(model, &models[0])));
}

#[test]
fn a_miss_says_where_it_looked_and_a_name_stays_in_its_folder() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    builtin::<TextModel>("boxes").save(outer.path().join("secret.ron")).unwrap();
    let registry = Registry::new().with_dir(&inner);

    let miss = assert_error(
        registry.load::<TextModel>("wether"),
        ErrorKind::NotFound,
        "boxes, jieba, jieba-pos, jieba-seg, jieba-tagged, weather",
    );
    assert!(miss.to_string().contains(inner.to_str().unwrap()));
    for name in ["../secret", "..\\secret", outer.path().join("secret").to_str().unwrap(), "..", ""]
    {
        assert_error(registry.load::<TextModel>(name), ErrorKind::InvalidInput, "not a model name");
    }
}

#[test]
fn a_kind_is_told_from_the_start_of_a_file() {
    let frozen = Registry::new().with_dir(data("v1"));
    let kinds = ["model", "tagger", "segmenter", "counts", "jieba-seg"]
        .map(|name| frozen.kind(name).unwrap());
    use ModelKind as K;
    assert_eq!(kinds, [K::Model, K::Tagger, K::Segmenter, K::Counts, K::Model]);
    assert_eq!(
        (frozen.file("tagger"), frozen.file("boxes")),
        (Some(data("v1").join("tagger.ron")), None)
    );
    assert_error(frozen.kind("nothing"), ErrorKind::NotFound, "available");
    let counts = hmmkit::Counts::<char, char>::new();
    assert_eq!(frozen.with_model("model", counts).kind("model").unwrap(), K::Counts);

    let file = tempfile::NamedTempFile::new().unwrap();
    for text in [
        [b"Tagger( ", "中".repeat(2000).as_bytes(), b"\xff"].concat(),
        format!("/* {} */ Tagger(", "Model ".repeat(2000)).into(),
    ] {
        fs::write(&file, text).unwrap();
        assert_eq!(K::of_file(&file).unwrap(), K::Tagger);
    }
}

#[test]
fn an_added_segmenter_has_its_kind_whatever_it_was_made_from() {
    let plain = Segmenter::clone(&builtin("jieba-seg"));
    let words = hmmkit::text::UserWords::new([("剧本杀", Some("n"))]).unwrap();
    for segmenter in [plain.with_words(&words).unwrap(), plain] {
        let registry = Registry::new().with_model("mine", segmenter);
        assert_eq!(registry.kind("mine").unwrap(), ModelKind::Segmenter);
    }
}

#[test]
fn a_search_path_adds_its_folders_in_order_and_skips_empty_entries() {
    let list = std::env::join_paths(["", "second", "", "third"]).unwrap();
    let registry = Registry::new().with_dir("first").with_search_path(list).with_search_path("");
    let miss = registry.kind("absent").unwrap_err().to_string();
    assert!(miss.contains("looked in: first, second, third, the built-in models;"), "{miss}");
    let miss = Registry::new().load::<hmmkit::Model>("mine").unwrap_err().to_string();
    assert!(miss.contains("no folder of models was given"), "{miss}");
}
