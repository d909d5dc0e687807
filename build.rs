fn main() {
    // `include_dir!` cannot tell Cargo about files that are added or removed.
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed=src/run/host");
}
