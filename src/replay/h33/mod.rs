//! H33's artifacts: case bundles, signed reports and receipts.

pub(crate) mod blobs;
pub(crate) mod case;
pub(crate) mod receipt;
pub(crate) mod signed_report;
