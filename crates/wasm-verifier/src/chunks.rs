//! Output that is copied to JavaScript memory as it is written.

use std::io::{self, BufWriter, Write};

use handoff_check::Report;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

const CHUNK_BYTES: usize = 64 << 10;

/// Serializes `report` as chunks of UTF-8 JSON. A chunk may end inside a character.
pub(crate) fn serialize_report(report: &Report) -> Result<Vec<Uint8Array>, JsValue> {
    write_chunks(&mut |output| Ok(serde_json::to_writer(output, report).map_err(JsError::from)?))
}

/// Returns the bytes that `write` writes, as chunks in JavaScript memory.
pub(crate) fn write_chunks(
    write: &mut dyn FnMut(&mut dyn Write) -> Result<(), JsValue>,
) -> Result<Vec<Uint8Array>, JsValue> {
    let mut chunk_writer = ChunkWriter(Vec::new());
    let mut buffered_writer = BufWriter::with_capacity(CHUNK_BYTES, &mut chunk_writer);
    write(&mut buffered_writer)?;
    buffered_writer.flush().map_err(JsError::from)?;
    drop(buffered_writer);
    Ok(chunk_writer.0)
}

/// Copies each write to JavaScript memory, because linear memory never shrinks.
struct ChunkWriter(Vec<Uint8Array>);

impl Write for ChunkWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(bytes.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
