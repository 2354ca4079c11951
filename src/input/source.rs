//! The inputs that a caller passes to `check`.

use std::io;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use super::limits::MAX_CACHED_INPUT_BYTES;
use crate::crypto::Digest;
use crate::report::PackagingNote;

/// A random-access byte source. It is read in large blocks, never all at once.
pub trait Source {
    /// Returns the size in bytes.
    fn get_size(&self) -> u64;

    /// Fills `buffer` with the bytes that start at `offset`.
    ///
    /// # Errors
    ///
    /// If `buffer` cannot be filled. `check` then returns a refusal that includes the error's text.
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

impl Source for Vec<u8> {
    fn get_size(&self) -> u64 {
        self.len() as u64
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let bytes = usize::try_from(offset).ok().and_then(|start| self.get(start..)?.get(..buffer.len()));
        buffer.copy_from_slice(bytes.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

/// A source with the SHA-256 of its bytes, which is computed at most once for all scans of one check.
pub(super) struct HashedSource<S: ?Sized> {
    pub(super) digest: OnceLock<Digest>,
    pub(super) source: S,
}

#[derive(Clone)]
pub(super) enum SourceHandle {
    Local(Rc<HashedSource<dyn Source>>),
    ThreadSafe(Arc<HashedSource<dyn Source + Send + Sync>>),
}

impl Deref for SourceHandle {
    type Target = HashedSource<dyn Source>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Local(source) => &**source,
            Self::ThreadSafe(source) => &**source,
        }
    }
}

/// An input file. Its name may be a relative path.
pub struct Input {
    pub(super) name: String,
    /// `Err` for a link, a device or an empty directory, which gets that note and is never read.
    pub(super) source: Result<SourceHandle, PackagingNote>,
}

impl Input {
    /// Creates an input that is read from `source` on demand. A check that has such an input uses one thread.
    pub fn new(name: impl Into<String>, source: impl Source + 'static) -> Self {
        let source = Rc::new(HashedSource { digest: OnceLock::new(), source });
        Self { name: name.into(), source: Ok(SourceHandle::Local(source)) }
    }

    /// Like [`Input::new`], for a source that several threads can read at once.
    pub fn from_thread_safe_source(name: impl Into<String>, source: impl Source + Send + Sync + 'static) -> Self {
        let source = Arc::new(HashedSource { digest: OnceLock::new(), source });
        Self { name: name.into(), source: Ok(SourceHandle::ThreadSafe(source)) }
    }

    /// A file that is already in memory.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self::from_thread_safe_source(name, bytes)
    }

    /// Supplies the SHA-256 of the source's bytes, for a host that has a faster implementation. It is trusted.
    #[doc(hidden)]
    pub fn set_sha256(&self, digest: Digest) {
        if let Ok(handle) = &self.source {
            handle.digest.get_or_init(|| digest);
        }
    }

    /// The total size of `inputs` in bytes.
    pub(crate) fn sum_sizes(inputs: &[Self]) -> u64 {
        let sources = inputs.iter().flat_map(|input| &input.source);
        sources.fold(0, |total, handle| total.saturating_add(handle.source.get_size()))
    }

    /// Whether `inputs` are small enough for results to be cached and for work to be shared.
    pub(crate) fn are_cacheable(inputs: &[Self]) -> bool {
        Self::sum_sizes(inputs) <= MAX_CACHED_INPUT_BYTES
    }

    /// Not `Clone`: a copy shares the cached digest, which is valid only until the end of one check.
    pub(super) fn copy_handle(&self) -> Self {
        Self { name: self.name.clone(), source: self.source.clone() }
    }

    /// Returns a function that copies this input's handle on any thread, or `None` if its source is not thread-safe.
    #[cfg(feature = "parallel")]
    pub(crate) fn get_copier(&self) -> Option<impl Fn() -> Self + Sync> {
        let source = match &self.source {
            Ok(SourceHandle::Local(_)) => return None,
            Ok(SourceHandle::ThreadSafe(source)) => Ok(source),
            Err(note) => Err(*note),
        };
        let name = &self.name;
        Some(move || Self { name: name.clone(), source: source.cloned().map(SourceHandle::ThreadSafe) })
    }
}
