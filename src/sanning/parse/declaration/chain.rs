//! Checks a declaration's claim that a hash-linked record chain is complete (bundle spec §5.4.2).

use crate::report::{Deviation, Fault};
use crate::sanning::parse::chain_link::ChainLink;
use crate::sanning::parse::entry::Entry;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::text::truncate_text;

/// Checks each of `claimed_chains`. Returns the number of links to a withheld record, which cannot be checked.
pub(crate) fn check_chain_claims(claimed_chains: &[&str], entries: &[Entry], deviations: &mut Vec<Fault>) -> usize {
    let mut links_by_chain: HashMap<Option<&str>, Vec<(&Entry, &ChainLink)>> = HashMap::default();
    for entry in entries.iter().filter(|_| !claimed_chains.is_empty()) {
        if let Some(link) = entry.link.as_deref() {
            links_by_chain.entry(link.chain_key.as_deref()).or_default().push((entry, link));
        }
    }
    let collect_identities = |chain_key: Option<&str>| -> HashSet<(&str, &str)> {
        links_by_chain
            .get(&chain_key)
            .into_iter()
            .flatten()
            .map(|(_, link)| (link.signer.as_str(), link.hash.as_str()))
            .collect()
    };
    let withheld_links = collect_identities(None);
    let mut unchecked_count = 0;
    for chain_key in claimed_chains {
        let name = truncate_text(chain_key);
        let Some(links) = links_by_chain.get(&Some(chain_key)) else {
            deviations.push(Fault::new(Deviation::ChainClaimedAbsent, format!("No record belongs to chain {name}.")));
            continue;
        };
        let (present_links, mut seen_predecessors, mut has_root) =
            (collect_identities(Some(chain_key)), HashSet::default(), false);
        for (entry, link) in links {
            let mut add_deviation = |kind: Deviation, description: &str| {
                let id = truncate_text(entry.get_id().unwrap_or_default());
                deviations.push(Fault::new(kind, format!("Record {id} of chain {name} {description}.")));
            };
            let Some(predecessor) = link.previous_hash.as_deref().map(|hash| (link.signer.as_str(), hash)) else {
                if std::mem::replace(&mut has_root, true) {
                    add_deviation(Deviation::ChainSecondRoot, "starts it again");
                }
                continue;
            };
            if !seen_predecessors.insert(predecessor) {
                add_deviation(Deviation::ChainFork, "follows a record that another also follows");
            }
            match (present_links.contains(&predecessor), withheld_links.contains(&predecessor)) {
                (true, _) => {}
                (false, true) => unchecked_count += 1,
                (false, false) => {
                    add_deviation(Deviation::ChainLinkDangling, "follows a record that is not in the pack")
                }
            }
        }
    }
    unchecked_count
}
