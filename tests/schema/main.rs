//! The committed JSON Schemas match those generated from the Rust types. `make types` regenerates them.
#![cfg(feature = "schema")]

use std::path::Path;

use handoff_check::{Refusal, Report};
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};

#[cfg(test)]
fn create_generator() -> SchemaGenerator {
    SchemaSettings::draft07().for_serialize().into_generator()
}

/// Compares `schema` with the file at `relative_path`, after writing it there if `WRITE_SCHEMA` is set.
#[cfg(test)]
fn assert_schema_is_current(schema: &Schema, relative_path: &str) {
    let expected_json = serde_json::to_string_pretty(schema).unwrap() + "\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(relative_path);
    if std::env::var_os("WRITE_SCHEMA").is_some() {
        std::fs::write(&path, &expected_json).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == expected_json, "{relative_path} is out of date. Run: make types");
}

#[test]
fn report_schema_matches_rust_types() {
    let mut generator = create_generator();
    generator.subschema_for::<Refusal>();
    generator.subschema_for::<handoff_check::report::RecordList>();
    generator.subschema_for::<handoff_check::report::Comparison>();
    assert_schema_is_current(&generator.into_root_schema_for::<Report>(), "pkg/report.schema.json");
}

#[test]
#[cfg(feature = "lab")]
fn lab_schema_matches_rust_types() {
    use handoff_check::lab::playground::{
        Comparison, GalleryLesson, ResigningChoice, Scenario, ScenarioOutput, Workspace,
    };

    let mut generator = create_generator();
    generator.subschema_for::<Scenario>();
    generator.subschema_for::<Comparison>();
    generator.subschema_for::<GalleryLesson>();
    generator.subschema_for::<ResigningChoice>();
    generator.subschema_for::<Workspace>();
    assert_schema_is_current(&generator.into_root_schema_for::<ScenarioOutput>(), "pkg/lab.schema.json");
}
