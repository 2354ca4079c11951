//! Borsh deserializers for fields of type `&'static str`.

use std::io::{self, Read};
use std::sync::{Mutex, PoisonError};

use borsh::BorshDeserialize;

/// Every value is a literal of this library, which bounds the length of this list and the memory that it leaks.
static INTERNED_STRINGS: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());

fn intern_string(text: String) -> &'static str {
    let mut strings = INTERNED_STRINGS.lock().unwrap_or_else(PoisonError::into_inner);
    match strings.iter().find(|interned_text| **interned_text == text) {
        Some(interned_text) => interned_text,
        None => strings.push_mut(text.leak()),
    }
}

pub(crate) fn read_str(reader: &mut impl Read) -> io::Result<&'static str> {
    String::deserialize_reader(reader).map(intern_string)
}

pub(crate) fn read_option(reader: &mut impl Read) -> io::Result<Option<&'static str>> {
    Ok(Option::deserialize_reader(reader)?.map(intern_string))
}

pub(crate) fn read_result<T: BorshDeserialize>(reader: &mut impl Read) -> io::Result<Result<T, &'static str>> {
    Ok(Result::deserialize_reader(reader)?.map_err(intern_string))
}

pub(crate) fn read_optional_result<T: BorshDeserialize>(
    reader: &mut impl Read,
) -> io::Result<Option<Result<T, &'static str>>> {
    bool::deserialize_reader(reader)?.then(|| read_result(reader)).transpose()
}
