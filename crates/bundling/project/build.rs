//! Records the platform, which saves the bundler from starting rustc to ask for it on every run.

fn main() {
    let platform = std::env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo:rustc-env=HOST_PLATFORM={platform}");
    println!("cargo:rerun-if-changed=build.rs");
}
