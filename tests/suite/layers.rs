//! Imports run in one direction: between the layers, and inside each folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each may use those before it.
const LAYERS: &[&str] = &[
    "bits", "limits", "error", "memory", "score", "search", "io", "dense", "lattice", "model",
    "decode", "train", "format", "registry", "text",
];

/// The same for the files and folders of `text/`.
const TEXT_LAYERS: &[&str] = &[
    "internals",
    "fold",
    "scan",
    "corpus",
    "words",
    "linear",
    "tagger",
    "engine",
    "annotate",
    "segmenter",
    "trainer",
    "any_model",
    "conllu",
    "columns_filler",
    "eval",
    "keywords",
    "tantivy",
];

/// The layers that hold the decoder's algorithms.
const DECODER: &[&str] = &["search", "dense", "lattice", "model", "decode", "train"];

/// A module's or an item's path from the root of its crate.
type Name = Vec<String>;

/// Each module of a crate, as tokens without its comments and its unit tests.
struct Crate(BTreeMap<Name, Vec<String>>);

impl Crate {
    fn read(folder: &str) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[]);
        modules
    }

    fn add(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let is_root = ["mod", "lib", "main"].contains(&stem);
            let name: Name =
                module.iter().cloned().chain((!is_root).then(|| stem.into())).collect();
            if path.is_dir() && !["bin", "build", "python"].contains(&stem) {
                self.add(&path, &name);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(name, tokens(&fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// Every path in `module` that starts with `crate`, `super` or `self`, or with the name of a
    /// module that such a path imports.
    fn paths(&self, module: &[String]) -> Vec<Name> {
        let (tokens, mut paths) = (&self.0[module], Vec::<Name>::new());
        for at in (1..tokens.len() - 1).filter(|&at| tokens[at + 1] == ":" && tokens[at - 1] != ":")
        {
            let is_imported =
                |path: &&Name| path.last() == Some(&tokens[at]) && self.0.contains_key(*path);
            let start = match tokens[at].as_str() {
                "crate" => Vec::new(),
                "self" => module.to_vec(),
                "super" => module[..module.len() - 1].to_vec(),
                _ => match paths.iter().find(is_imported) {
                    Some(imported) => imported.clone(),
                    None => continue,
                },
            };
            expand(start, &mut &tokens[at + 2..], &mut paths);
        }
        paths
    }

    /// The module that defines `path`, past any re-exports.
    fn home(&self, path: &[String]) -> Name {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let (module, item) = (&path[..depth], path.get(depth));
        let imported =
            self.paths(module).into_iter().find(|other| other.last() == item && other != path);
        imported.map_or(module.to_vec(), |imported| self.home(&imported))
    }

    /// Whether `module` re-exports `name` to other crates.
    fn exports(&self, module: &[String], name: &String) -> bool {
        self.0[module].split(|token| token == ";").any(|statement| {
            statement.windows(2).any(|pair| pair == ["pub", "use"]) && statement.contains(name)
        })
    }

    /// The modules in any of `layers`.
    fn modules_in(&self, layers: &[&str]) -> Vec<&Name> {
        let is_inside = |module: &&Name| module.first().is_some_and(|top| layers.contains(&&**top));
        self.0.keys().filter(is_inside).collect()
    }

    /// Which of two neighbours in a folder imports the other. A file or a subfolder is known by its
    /// path, and the folder's own `mod.rs` by the folder's.
    fn imports(&self) -> BTreeSet<(Name, Name)> {
        let mut imports = BTreeSet::new();
        for from in self.0.keys() {
            let items = self.paths(from).into_iter().filter(|path| !self.0.contains_key(path));
            for to in items.map(|path| self.home(&path)).filter(|to| to != from) {
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let neighbour = |name: &Name| name[..name.len().min(shared + 1)].to_vec();
                imports.insert((neighbour(from), neighbour(&to)));
            }
        }
        imports
    }
}

/// Names, and single signs. `::` is one `:`, and a lone colon is left out.
fn tokens(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join(" ").replace("::", "\0").replace(':', " ").replace('\0', ":");
    let spaced = code.chars().map(|c| match c {
        _ if c.is_alphanumeric() || c == '_' => c.to_string(),
        _ => format!(" {c} "),
    });
    format!("; {}", spaced.collect::<String>()).split_whitespace().map(String::from).collect()
}

/// Reads the rest of a path, or of a tree of them, from the front of `tokens`.
fn expand(mut path: Name, tokens: &mut &[String], paths: &mut Vec<Name>) {
    match tokens.split_off_first().unwrap().as_str() {
        "{" => {
            while tokens[0] != "}" {
                expand(path.clone(), tokens, paths);
                while !matches!(tokens[0].as_str(), "," | "}") {
                    tokens.split_off_first();
                }
                *tokens = &tokens[usize::from(tokens[0] == ",")..];
            }
            tokens.split_off_first();
            return;
        }
        "self" => {}
        "super" => _ = path.pop(),
        name => path.push(name.into()),
    }
    if tokens[0] == ":" {
        tokens.split_off_first();
        expand(path, tokens, paths);
    } else {
        paths.push(path);
    }
}

/// The imports that are left when every one that leads into no circle, or out of none, is gone.
fn circles(mut imports: BTreeSet<(Name, Name)>) -> Vec<String> {
    loop {
        let (sources, targets): (BTreeSet<Name>, BTreeSet<Name>) = imports.iter().cloned().unzip();
        let before = imports.len();
        imports.retain(|(from, to)| targets.contains(from) && sources.contains(to));
        if imports.len() == before {
            return imports
                .iter()
                .map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/")))
                .collect();
        }
    }
}

/// Checks that each child of `folder` imports only from those before it in `order`.
fn assert_ordered(folder: &[&str], order: &[&str]) {
    let rank = |name: &String| order.iter().position(|layer| layer == name).expect(name);
    let is_child = |name: &Name| name.split_last().is_some_and(|(_, parent)| parent == folder);
    let mut imports = Crate::read("src").imports();
    imports.retain(|(from, to)| is_child(from) && is_child(to));
    assert!(imports.len() > 25);
    imports.retain(|(from, to)| rank(&to[folder.len()]) > rank(&from[folder.len()]));
    assert_eq!(imports, BTreeSet::new(), "the first of each pair imports the second");
}

#[test]
fn each_layer_imports_only_from_those_before_it() {
    assert_ordered(&[], LAYERS);
    assert_ordered(&["text"], TEXT_LAYERS);
}

#[test]
fn the_decoder_depends_on_no_feature_for_text() {
    let source = Crate::read("src");
    let mut features = BTreeSet::new();
    for module in source.modules_in(DECODER) {
        let gates = source.0[module].windows(4).filter(|gate| gate[..2] == ["feature", "="]);
        features.extend(gates.map(|gate| gate[3].as_str()));
    }
    assert_eq!(features, BTreeSet::from(["parallel", "random"]));

    // An exception for dead code names a single item, never the whole of `dense` or a part of it.
    for module in source.modules_in(&["dense"]).into_iter().chain([&Name::new()]) {
        for after in source.0[module].split(|token| token == "dead_code").skip(1) {
            let item = after.iter().find(|token| ["fn", "mod", "impl"].contains(&token.as_str()));
            assert_eq!(item.map(String::as_str), Some("fn"), "in {module:?}");
        }
    }
}

#[test]
fn text_reaches_the_private_parts_of_the_decoder_through_one_module() {
    let source = Crate::read("src");
    let is_private = |path: &Name| match &path[..] {
        [layer, name, ..] if [DECODER, &["score", "registry"]].concat().contains(&&**layer) => {
            !(["dense", "lattice"].contains(&&**layer) && source.exports(&path[..1], name))
        }
        _ => false,
    };
    let mut users = source.modules_in(&["text"]);
    users.retain(|module| source.paths(module).iter().any(is_private));
    assert_eq!(users, [&["text", "internals"]], "import from the crate's root or from internals");
}

#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    for (folder, least) in [("src", 300), ("src/bin/hmmkit", 20)] {
        let mut imports = Crate::read(folder).imports();
        assert!(imports.len() > least, "only {} imports were found in {folder}", imports.len());
        assert_eq!(circles(imports.clone()), [""; 0], "in {folder}");

        let (from, to) = imports.last().unwrap().clone();
        imports.insert((to, from));
        assert!(!circles(imports).is_empty());
    }
}
