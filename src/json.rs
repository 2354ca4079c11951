//! Strict JSON and its canonical form.

pub use handoff_check_primitives::json::*;
