//! Structure-aware changes to a JSON value.

use arbitrary::Arbitrary;
use serde_json::{Value, json};

/// A change to one value. Each index is taken modulo the number of candidates.
#[derive(Arbitrary, Debug)]
pub enum Change<'a> {
    Text(&'a str),
    Json(&'a [u8]),
    Integer(i64),
    SmallInteger(i8),
    Double(f64),
    /// Copies the value at another pointer index. Random bytes rarely produce a well-formed value.
    CopyOf(u16),
    DuplicateFirstItem,
    RemoveChild(u8),
    AddMember(&'a str),
    WrapInArray,
}

fn collect_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| collect_pointers(item, format!("{pointer}/{index}"), pointers)),
        Value::Object(members) => {
            members.iter().for_each(|(name, item)| collect_pointers(item, format!("{pointer}/{name}"), pointers))
        }
        _ => {}
    }
    pointers.push(pointer);
}

/// Applies `change` to the value at `pointer_index` among all the values in `root`.
pub fn apply_change(root: &mut Value, pointer_index: u16, change: &Change) {
    let mut pointers = Vec::new();
    collect_pointers(root, String::new(), &mut pointers);
    let get_pointer = |pointer_index: u16| &pointers[usize::from(pointer_index) % pointers.len()];
    let copied_value = if let Change::CopyOf(source_index) = change {
        root.pointer(get_pointer(*source_index)).cloned()
    } else {
        None
    };
    let Some(value) = root.pointer_mut(get_pointer(pointer_index)) else { return };
    match (change, value) {
        (Change::Text(text), value) => *value = json!(text),
        (Change::Json(bytes), value) => *value = serde_json::from_slice(bytes).unwrap_or_default(),
        (Change::Integer(number), value) => *value = json!(number),
        (Change::SmallInteger(number), value) => *value = json!(number),
        (Change::Double(number), value) => *value = json!(number),
        (Change::CopyOf(_), value) => *value = copied_value.unwrap_or_default(),
        (Change::WrapInArray, value) => *value = json!([value.take()]),
        (Change::DuplicateFirstItem, Value::Array(items)) => items.extend(items.first().cloned()),
        (Change::RemoveChild(child_index), Value::Array(items)) if !items.is_empty() => {
            items.remove(usize::from(*child_index) % items.len());
        }
        (Change::RemoveChild(child_index), Value::Object(members)) if !members.is_empty() => {
            let name = members.keys().nth(usize::from(*child_index) % members.len()).cloned();
            members.remove(&name.unwrap_or_default());
        }
        (Change::AddMember(name), Value::Object(members)) => _ = members.insert((*name).into(), Value::Null),
        _ => {}
    }
}
