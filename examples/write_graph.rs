//! Writes a signed replay graph and its receipts archive, using ephemeral keys.
//!
//! `cargo run --release --features graph-writer --example write_graph -- FOLDER [NODES]`
//!
//! It replaces no file. To regenerate the project's sample, omit NODES and copy the output to `src/lab/replay`.

use std::env;
use std::error::Error;
use std::path::PathBuf;

use handoff_check::lab::{File, create_files};
use handoff_check::replay::writer::{Entry, GraphWriter, NodeType, Signer};

/// 2026-06-01T09:00:00Z.
const START_MS: u64 = 1_780_304_400_000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let output_directory = PathBuf::from(arguments.next().ok_or("usage: write_graph FOLDER [NODES]")?);
    let node_count: u64 = arguments.next().map_or(Ok(5), |count| count.parse())?;

    let (agent, sealer) = (Signer::generate(), Signer::generate());
    let mut graph = GraphWriter::default();
    let build_entry =
        |node_type, offset_seconds: u64| Entry::new(node_type, "example-shop", START_MS + 1000 * offset_seconds);

    // One policy, then refunds of four steps each, every step following the one before.
    let policy_entry = build_entry(NodeType::Policy, 0).field("rule", "Refunds up to 500 EUR need no second approval");
    let policy = graph.add(policy_entry, &agent)?;
    let mut previous_hash = None;
    for step_index in 1..node_count {
        let next_entry = match step_index % 4 {
            1 => build_entry(NodeType::Event, step_index).field("request", "refund").field("amount", "120 EUR"),
            2 => build_entry(NodeType::Route, step_index).field("to", "refund-agent"),
            3 => build_entry(NodeType::Result, step_index).field("decision", "approved"),
            _ => build_entry(NodeType::StateTransition, step_index)
                .field("from", "paid")
                .field("to", "refunded")
                .parent(policy),
        };
        previous_hash = Some(graph.add(previous_hash.into_iter().fold(next_entry, Entry::parent), &agent)?);
    }

    let signed_graph = graph.seal(&sealer)?;
    create_files(
        &[File::new("graph.json", signed_graph.bundle), File::new("archive.json", signed_graph.archive)],
        &output_directory,
    )?;
    println!("--key agent={} --key sealer={}", agent.key_id(), sealer.key_id());
    Ok(())
}
