//! Cargo's configuration.

/// What becomes of the cfgs and variables that cargo's configuration sets. The judge will not set
/// them, and only the user knows whether that is intended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CargoConfig {
    /// They are written into the bundle, as for a cfg that picks the modulus.
    Keep,
    /// They are left out, as for a cfg that marks a local run.
    Drop,
}
