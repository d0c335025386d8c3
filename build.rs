//! Chooses the network to embed: the file that `JADOUBE_EVALFILE` names, or the project's own.

use std::env;
use std::path::Path;

fn main() {
    let network = env::var("JADOUBE_EVALFILE").ok().filter(|path| !path.is_empty());
    let network = network.as_deref().unwrap_or("src/eval/default.nnue");
    let package = env::var("CARGO_MANIFEST_DIR").expect("cargo names the package's folder");
    println!("cargo::rerun-if-env-changed=JADOUBE_EVALFILE");
    println!("cargo::rustc-env=JADOUBE_NETWORK={}", Path::new(&package).join(network).display());
}
