//! `Source` implementations that read byte ranges from JavaScript memory or a `Blob`.

use std::io;

use handoff_check::{Input, Source};
#[cfg(feature = "full")]
use handoff_check::{Refusal, report::RefusalCode};
use js_sys::{Error, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

#[wasm_bindgen(typescript_custom_section)]
const WORKER_FILE_TYPE: &str =
    "export interface WorkerFile { name: string; content: Blob | Uint8Array; sha256?: Uint8Array }";

#[wasm_bindgen]
extern "C" {
    /// An input file whose content stays outside linear memory.
    #[wasm_bindgen(typescript_type = "WorkerFile")]
    pub type WorkerFile;

    #[wasm_bindgen(method, getter = name)]
    pub(crate) fn get_name(this: &WorkerFile) -> String;

    #[wasm_bindgen(method, getter = content)]
    fn get_content(this: &WorkerFile) -> JsValue;

    #[wasm_bindgen(method, getter = sha256)]
    fn get_sha256(this: &WorkerFile) -> Option<Vec<u8>>;
}

impl WorkerFile {
    pub(crate) fn to_input(&self) -> Input {
        let input = match self.get_content().dyn_into::<Uint8Array>() {
            Ok(bytes) => Input::new(self.get_name(), ArraySource(bytes)),
            Err(blob) => Input::new(self.get_name(), BlobSource(blob.unchecked_into())),
        };
        if let Some(digest) = self.get_sha256().and_then(|bytes| bytes.try_into().ok()) {
            input.set_sha256(digest);
        }
        input
    }

    /// Reads at most one byte more than `max_size`, which is enough for the library to reject the file.
    #[cfg(feature = "full")]
    pub(crate) fn read_bytes(&self, max_size: usize) -> Result<Vec<u8>, Refusal> {
        let source: &dyn Source = match self.get_content().dyn_into::<Uint8Array>() {
            Ok(bytes) => &ArraySource(bytes),
            Err(blob) => &BlobSource(blob.unchecked_into()),
        };
        let mut bytes = vec![0; source.get_size().min(max_size as u64 + 1) as usize];
        source.read_exact_at(&mut bytes, 0).map_err(|error| {
            Refusal::new(
                RefusalCode::ReadFailed,
                format!("{} could not be read: {error}. Choose it again.", self.get_name()),
            )
        })?;
        Ok(bytes)
    }
}

struct ArraySource(Uint8Array);

impl Source for ArraySource {
    fn get_size(&self) -> u64 {
        self.0.length().into()
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let clamp_offset = |position: u64| u32::try_from(position).unwrap_or(u32::MAX);
        copy_exact(buffer, &self.0.subarray(clamp_offset(offset), clamp_offset(offset + buffer.len() as u64)))
    }
}

struct BlobSource(Blob);

impl Source for BlobSource {
    fn get_size(&self) -> u64 {
        self.0.size() as u64
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let start = offset as f64;
        let array_buffer = (self.0.slice_with_f64_and_f64(start, start + buffer.len() as f64))
            .and_then(|range| FileReaderSync::new()?.read_as_array_buffer(&range))
            .map_err(|error| describe_read_error(&error.unchecked_into()))?;
        copy_exact(buffer, &Uint8Array::new(&array_buffer))
    }
}

/// A `File` is a snapshot. Browsers report a change to the file on disk as one of these two errors.
fn describe_read_error(error: &Error) -> io::Error {
    io::Error::other(match String::from(error.name()).as_str() {
        "NotReadableError" | "NotFoundError" => "it was changed, moved or deleted after it was chosen".to_owned(),
        _ => String::from(error.message()).trim_end_matches('.').to_owned(),
    })
}

/// Copies `bytes` to `buffer`. Fails if their lengths differ.
fn copy_exact(buffer: &mut [u8], bytes: &Uint8Array) -> io::Result<()> {
    if bytes.length() as usize != buffer.len() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    bytes.copy_to(buffer);
    Ok(())
}
