//! Guess the modulo (Baekjoon 26230).

fn main() -> std::process::ExitCode {
    solvers::run(solvers::guess_the_modulo::solve)
}
