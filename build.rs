//! Chooses the network to embed, and the instruction sets to compile the search for.

use std::env;
use std::path::Path;

fn main() {
    choose_network();
    choose_instruction_sets();
}

/// The search is compiled once for each. `JADOUBE_QUICK_BUILD` keeps only two on x86-64.
fn choose_instruction_sets() {
    println!("cargo::rerun-if-env-changed=JADOUBE_QUICK_BUILD");
    println!("cargo::rustc-check-cfg=cfg(every_x86_level)");
    let x86 = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "x86_64");
    if x86 && env::var_os("JADOUBE_QUICK_BUILD").is_none() {
        println!("cargo::rustc-cfg=every_x86_level");
    }
}

/// The file that `JADOUBE_EVALFILE` names, or the project's own.
fn choose_network() {
    let network = env::var("JADOUBE_EVALFILE").ok().filter(|path| !path.is_empty());
    let network = network.as_deref().unwrap_or("src/eval/default.nnue");
    let package = env::var("CARGO_MANIFEST_DIR").expect("cargo names the package's folder");
    println!("cargo::rerun-if-env-changed=JADOUBE_EVALFILE");
    println!("cargo::rustc-env=JADOUBE_NETWORK={}", Path::new(&package).join(network).display());
}
