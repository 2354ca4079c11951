//! The unsigned `witness-cache.json` next to a bundle (bundle spec §5.6.6). An unparseable cache is ignored.

use time::OffsetDateTime;

use super::{Pack, find_sibling_file};
use crate::input::FileTable;
use crate::json::{Document, Value};
use crate::report::{Claim, Hex32, Refusal};
use crate::sanning::parse::anchor::Anchors;
use crate::util::group::group_by_key;
use crate::util::hash_table::HashMap;

pub(super) const CACHE_NAME: &str = "witness-cache.json";
const CACHE_VERSION: &str = "sanning.witness-cache/v1";

pub(super) fn collect_claims(packs: &[Pack], files: &mut FileTable) -> Result<Vec<Claim>, Refusal> {
    let mut claims = Vec::new();
    for (index, pack) in packs.iter().enumerate() {
        let Some(anchors) = pack.bundle.find_inner_anchors() else { continue };
        let mut rows = Vec::new();
        for bundle in &pack.bundle_files {
            if let Some(cache) = find_sibling_file(files, *bundle, CACHE_NAME)
                && let Some(text) = files.read_text(cache)?
            {
                rows.extend(parse_cache(&text, anchors, &pack.name));
            }
        }
        // Each copy of a pack may have its own cache. A stamp is dated only if they all agree.
        for (_, mut details) in group_by_key(rows) {
            details.dedup();
            if let Ok([Some(detail)]) = <[_; 1]>::try_from(details) {
                claims.push(Claim { topic: "Witness cache", detail, pack_index: Some(index) });
            }
        }
    }
    Ok(claims)
}

/// Returns each stamp's index with its description, which is `None` if the row is malformed or repeated.
/// A `stamp_ref` that several stamps have is skipped.
fn parse_cache(text: &str, anchors: &Anchors, pack_name: &str) -> Vec<(usize, Option<String>)> {
    let Ok(cache) = Document::parse_str(text) else { return Vec::new() };
    if cache.get_root().get_member("cache_version").as_str() != Some(CACHE_VERSION) {
        return Vec::new();
    }
    let mut stamp_counts = HashMap::default();
    for anchor in &anchors.items {
        *stamp_counts.entry(anchor.reference).or_insert(0_usize) += 1;
    }
    let rows = cache.get_root().get_member("witnessed").iter_items().filter_map(|row| {
        let (index, anchor) = anchors.find_anchor(row.get_member("stamp_ref"))?;
        (stamp_counts.get(&anchor.reference) == Some(&1)).then_some((index, row))
    });
    let describe_rows = |(index, rows): (usize, Vec<Value<'_>>)| match rows.as_slice() {
        [row] => (index, format_claim(*row, anchors, pack_name)),
        _ => (index, None),
    };
    group_by_key(rows).into_iter().map(describe_rows).collect()
}

fn format_claim(row: Value<'_>, anchors: &Anchors, pack_name: &str) -> Option<String> {
    let (_, anchor) =
        anchors.find_anchor(row.get_member("stamp_ref")).filter(|(_, anchor)| anchor.witness.is_some())?;
    let time = OffsetDateTime::from_unix_timestamp(row.get_member("block_time").as_u64()?.try_into().ok()?).ok()?;
    Some(format!(
        "An unsigned file in {pack_name} says that stamp {} is in block {}, dated {:04}-{:02}-{:02} {:02}:{:02}:{:02} UTC.",
        Hex32(anchor.reference?).to_short_hex(),
        row.get_member("block_height").as_u64()?,
        time.year(),
        u8::from(time.month()),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ))
}
