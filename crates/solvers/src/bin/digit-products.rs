//! Digit Products 2 (yukicoder 3501).

fn main() -> std::process::ExitCode {
    solvers::run(solvers::digit_products::solve)
}
