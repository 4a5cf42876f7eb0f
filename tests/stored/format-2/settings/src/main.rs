fn main() {
    #[cfg(all(feature = "third", not(feature = "local")))]
    println!("0.333");
}
