//! The rules of `docs/architecture.md` that the compiler does not know, checked on the text of
//! `src/`. Tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the lowest. A layer may use those before it.
const LAYERS: [&str; 16] = [
    "system",
    "cpu",
    "rules",
    "formats",
    "board",
    "eval",
    "tablebase",
    "search",
    "levels",
    "engine",
    "tools",
    "uci",
    "coach",
    "library",
    "lab",
    "cli",
];

/// Names that two types may share: the search's own form of a type of the rules or the library, and aliases of `Result`.
const RELATED: [&str; 4] = ["Bound", "Move", "Result", "Score"];

type ModulePath = Vec<String>;

/// The code of each module, without comments and tests.
fn modules() -> BTreeMap<ModulePath, String> {
    fn visit(path: &Path, module: ModulePath, found: &mut BTreeMap<ModulePath, String>) {
        for entry in fs::read_dir(path).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let child = [&module[..], &[name.to_owned()]].concat();
            if matches!(name, "tests" | "testing" | "lib" | "main") {
                continue;
            } else if path.is_dir() {
                visit(&path, child, found);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let code = text.lines().take_while(|line| !line.ends_with("mod tests {"));
                let code: Vec<_> = code.filter_map(|line| line.split("//").next()).collect();
                found.insert(if name == "mod" { module.clone() } else { child }, code.join("\n"));
            }
        }
    }
    let mut found = BTreeMap::new();
    visit(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut found);
    found
}

/// Every path such as `a::b` in `code`, with `a::{b, c}` taken apart.
fn paths(code: &str) -> Vec<Vec<String>> {
    let (mut found, mut prefixes) = (Vec::new(), Vec::<String>::new());
    for piece in code.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c)) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let path = prefixes.last().cloned().unwrap_or_default() + word;
        if piece.ends_with("::{") {
            prefixes.push(path);
            continue;
        } else if !word.is_empty() && path.contains("::") {
            found.push(path.trim_end_matches("::self").split("::").map(String::from).collect());
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    found
}

/// What a module's `use` lines bring in.
fn uses(code: &str) -> Vec<Vec<String>> {
    let statements = code.split("use ").skip(1).filter_map(|rest| rest.split(';').next());
    statements
        .filter(|it| it.split([' ', '{']).next().unwrap().contains("::"))
        .flat_map(paths)
        .collect()
}

/// The module in which `path`, as written in `from`, ends, and whether it ends at an item there.
/// Re-exports are followed. Other crates give `None`.
fn resolve(
    uses: &BTreeMap<ModulePath, Vec<Vec<String>>>,
    from: &ModulePath,
    path: &[String],
) -> Option<(ModulePath, bool)> {
    let mut at = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        let brings_it = |used: &&Vec<String>| used.last() == Some(name) && used[0] != *name;
        match name.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            "self" => {}
            _ if uses.contains_key(&child) => at = child,
            _ => match uses.get(&at)?.iter().find(brings_it) {
                Some(used) => return resolve(uses, &at, &[used, &path[index + 1..]].concat()),
                None => return (index > 0).then_some((at, true)),
            },
        }
    }
    Some((at, false))
}

/// Each pair of a module and another that defines something that it names.
fn imports() -> BTreeSet<(ModulePath, ModulePath)> {
    let modules = modules();
    let uses = modules.iter().map(|(module, code)| (module.clone(), uses(code))).collect();
    let mut imports = BTreeSet::new();
    for (module, code) in &modules {
        for path in paths(code) {
            if let Some((other, true)) = resolve(&uses, module, &path) {
                imports.extend((other != *module).then(|| (module.clone(), other)));
            }
        }
    }
    imports
}

fn list<'a>(pairs: impl Iterator<Item = &'a (ModulePath, ModulePath)>) -> Vec<String> {
    pairs.map(|(from, to)| format!("{} uses {}", from.join("::"), to.join("::"))).collect()
}

#[test]
fn imports_are_followed_through_re_exports() {
    let imports = list(imports().iter());
    for known in ["formats::epd uses rules::game", "cli::perft uses tools::run"] {
        assert!(imports.iter().any(|import| import == known), "{known}");
    }
}

#[test]
fn no_two_files_import_each_other() {
    let imports = imports();
    let mutual = imports.iter().filter(|(a, b)| a < b && imports.contains(&(b.clone(), a.clone())));
    assert_eq!(list(mutual), [""; 0]);
}

#[test]
fn no_layer_reaches_upward() {
    let height = |module: &ModulePath| {
        LAYERS.iter().position(|layer| *layer == module[0]).expect("each layer is listed")
    };
    assert_eq!(list(imports().iter().filter(|(from, to)| height(from) < height(to))), [""; 0]);
}

/// The type that a line declares. An associated type takes its name from its trait.
fn declared_type(line: &str) -> Option<&str> {
    let words = line.split([' ', '<', '(', ';', ':']);
    let mut words = words.skip_while(|it| ["", "pub", "unsafe"].contains(it) || it.ends_with(')'));
    let is_associated = line.trim_start().starts_with("type ") && line.starts_with(' ');
    let declares = matches!(words.next()?, "struct" | "enum" | "trait" | "type" | "union");
    words.next().filter(|_| declares && !is_associated)
}

#[test]
fn declarations_are_found_at_any_depth() {
    for line in ["struct Pin;", "    pub(super) enum Pin {", "        struct Pin<T>(T);"] {
        assert_eq!(declared_type(line), Some("Pin"), "{line}");
    }
    assert_eq!(declared_type("    type Item = Pin;"), None);
}

#[test]
fn no_two_unrelated_types_share_a_name() {
    let mut homes = BTreeMap::<String, BTreeSet<String>>::new();
    for (module, code) in modules() {
        for name in code.lines().filter_map(declared_type) {
            homes.entry(name.into()).or_default().insert(module.join("::"));
        }
    }
    assert_eq!(homes["Move"].len(), 2);
    homes.retain(|name, homes| homes.len() > 1 && !RELATED.contains(&name.as_str()));
    assert!(homes.is_empty(), "{homes:#?}");
}
