//! The fields in which two JSON messages differ.

use crate::json::{Document, Value};
use crate::report::Difference;
use crate::util::hash_table::HashMap;
use crate::util::text::truncate_text;

const MAX_LISTED_DIFFERENCES: usize = 8;

/// Deeper values are compared in serialized form, which bounds the recursion.
const MAX_PATH_DEPTH: usize = 16;

/// Returns the first differences and the number omitted. Empty if either message is not JSON.
pub(super) fn diff_messages(sent: &[u8], received: &[u8]) -> (Vec<Difference>, usize) {
    let mut comparison = Comparison::default();
    if let (Ok(sent), Ok(received)) = (Document::parse_exact(sent), Document::parse_exact(received)) {
        comparison.compare_values(Some(sent.get_root()), Some(received.get_root()), 0);
    }
    (comparison.differences, comparison.omitted_count)
}

#[derive(Default)]
struct Comparison {
    path: String,
    differences: Vec<Difference>,
    omitted_count: usize,
}

impl Comparison {
    fn compare_values(&mut self, sent: Option<Value<'_>>, received: Option<Value<'_>>, depth: usize) {
        match sent.zip(received).filter(|_| depth < MAX_PATH_DEPTH) {
            Some((sent, received)) if sent.is_object() && received.is_object() => {
                let separator = if depth == 0 { "" } else { "." };
                let mut unpaired_members: HashMap<&str, Value<'_>> = received.iter_members().collect();
                for (name, value) in sent.iter_members() {
                    self.compare_child(
                        format!("{separator}{}", truncate_text(name)),
                        Some(value),
                        unpaired_members.remove(name),
                        depth,
                    );
                }
                for (name, value) in received.iter_members().filter(|(name, _)| unpaired_members.contains_key(name)) {
                    self.compare_child(format!("{separator}{}", truncate_text(name)), None, Some(value), depth);
                }
            }
            Some((sent, received)) if sent.is_array() && received.is_array() => {
                let (mut sent, mut received) = (sent.iter_items(), received.iter_items());
                for index in 0..sent.len().max(received.len()) {
                    self.compare_child(format!("[{index}]"), sent.next(), received.next(), depth);
                }
            }
            _ => self.compare_serialized(sent, received),
        }
    }

    fn compare_child(
        &mut self,
        path_segment: String,
        sent: Option<Value<'_>>,
        received: Option<Value<'_>>,
        depth: usize,
    ) {
        let length = self.path.len();
        self.path.push_str(&path_segment);
        self.compare_values(sent, received, depth + 1);
        self.path.truncate(length);
    }

    fn compare_serialized(&mut self, sent: Option<Value<'_>>, received: Option<Value<'_>>) {
        let serialize_value = |value: Value<'_>| value.to_canonical().unwrap_or_else(|_| "…".into());
        let (sent, received) = (sent.map(serialize_value), received.map(serialize_value));
        if sent == received {
            return;
        }
        if self.differences.len() == MAX_LISTED_DIFFERENCES {
            self.omitted_count += 1;
            return;
        }
        let format_excerpt = |bytes: Vec<u8>| truncate_text(&String::from_utf8_lossy(&bytes));
        self.differences.push(Difference {
            path: truncate_text(&self.path),
            sent: sent.map(format_excerpt),
            received: received.map(format_excerpt),
        });
    }
}
