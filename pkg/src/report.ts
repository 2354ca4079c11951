// Generated from the Rust types by `make types`. Do not edit.

/**
 * A hash, public key or key id. In JSON and text it is 64 lowercase hex digits.
 */
export type Hex32 = string;
/**
 * A kind of value that a baseline comparison covers.
 */
export type Topic =
  /**
   * The title that an HTML report shows.
   */
  | "title"
  /**
   * `verdict`.
   */
  | "verdict"
  /**
   * `exit_code`.
   */
  | "exit_code"
  /**
   * `ceiling`.
   */
  | "ceiling"
  /**
   * `attained`.
   */
  | "attained"
  /**
   * How many messages there are, and how many match.
   */
  | "messages"
  /**
   * The status of a case.
   */
  | "case"
  /**
   * The list that holds a check.
   */
  | "check"
  /**
   * The number of findings with a code.
   */
  | "finding"
  /**
   * The codes of the findings on a record.
   */
  | "record"
  /**
   * Whether a flag is raised.
   */
  | "flag"
  /**
   * Whether a key signed or sealed something.
   */
  | "key"
  /**
   * Whether a key is pinned. An option.
   */
  | "pinned_key"
  /**
   * The required level. An option.
   */
  | "required_level"
  /**
   * The selected case, or that all packs are read as one. An option.
   */
  | "case_selection";
/**
 * What a set of files was checked as.
 */
export type Kind =
  /**
   * One or more Sanning packs, read together.
   */
  | "sanning_case"
  /**
   * A Sanning export, stamp trace or inclusion proof, with no hand-off paired.
   */
  | "sanning_bundle"
  /**
   * Hand-off records that are in no pack yet.
   */
  | "sanning_handoff"
  /**
   * A `replay-graph/1` bundle.
   */
  | "replay_graph"
  /**
   * An H33 case bundle.
   */
  | "h33_case_bundle"
  /**
   * An H33 signed verify report without its bundle.
   */
  | "h33_signed_report"
  /**
   * An H33 74-byte receipt.
   */
  | "h33_receipt";
/**
 * The overall result. The lowercase values are Sanning's, and they are not ordered.
 */
export type Verdict =
  /**
   * Every check ran and passed.
   */
  | "verified"
  /**
   * A check ran and did not pass.
   */
  | "failed"
  /**
   * Something could not be read as evidence.
   */
  | "malformed"
  /**
   * Nothing failed, and a pack has no witness or no declaration.
   */
  | "partial"
  /**
   * Nothing failed, and something needed is missing.
   */
  | "incomplete"
  /**
   * Nothing failed, and the parts have different verdicts.
   */
  | "mixed"
  /**
   * A check of a replay graph or H33 artifact failed.
   */
  | "INVALID"
  /**
   * No check failed, and the ceiling is the first level.
   */
  | "STRUCTURALLY_VALID"
  /**
   * No check failed, and the ceiling is the second level.
   */
  | "FULLY_REPLAYABLE";
/**
 * The state of one claim. The variants are ordered from best to worst.
 */
export type ClaimState =
  /**
   * The files hold nothing that the claim applies to.
   */
  | "not_in_scope"
  /**
   * Every check behind the claim ran and passed.
   */
  | "proven"
  /**
   * A check could not be completed.
   */
  | "not_proven"
  /**
   * A check failed.
   */
  | "disproven";
/**
 * Why a case with a `sanning.agent/1` pack is `failed`.
 */
export type FailureKind =
  /**
   * A claim other than `follows_rules` is disproven.
   */
  | "changed"
  /**
   * Only `follows_rules` is disproven: the records are as signed, and one breaks a rule of the format.
   */
  | "nonconforming";
/**
 * A verification level.
 */
export type Level =
  /**
   * The files are internally consistent.
   */
  | "STRUCTURALLY_VALID"
  /**
   * Everything they commit to was also recomputed.
   */
  | "FULLY_REPLAYABLE";
/**
 * What a case requires from the reader.
 */
export type CaseStatus =
  /**
   * A message is unmatched or was not accepted, a check failed, or there is a flag.
   */
  | "needs_follow_up"
  /**
   * The ceiling is capped, or the verdict is not `verified`.
   */
  | "evidence_missing"
  /**
   * Every message matches exactly, and only Sanning's rule on candidates prevents `verified`.
   */
  | "pairing_rule_only"
  /**
   * No other status applies.
   */
  | "clean";
/**
 * A code from the catalogue.
 */
export type Code =
  | "pair_failed"
  | "counterpart_ambiguous"
  | "counterpart_absent"
  | "counterpart_absent_from_counterparty_records"
  | "counterpart_absent_signer_unknown"
  | "counterpart_malformed"
  | "record_malformed"
  | "record_unclaimed_by_its_pack"
  | "record_bytes_withheld"
  | "record_bytes_unreadable"
  | "record_profile_quarantined"
  | "record_envelope_does_not_verify"
  | "record_does_not_verify_in_its_pack"
  | "record_content_mismatch"
  | "record_content_dependent"
  | "pack_bundle_content_dependent"
  | "pack_does_not_verify"
  | "pack_key_unreadable"
  | "pack_grade_not_verified"
  | "pack_declaration_deviates"
  | "pack_declaration_content_dependent"
  | "pack_declaration_unreadable"
  | "pack_undeclared"
  | "pack_body_type_unknown"
  | "pack_holds_no_records"
  | "record_outside_pack"
  | "attachment_invalid"
  | "case_holds_no_packs"
  | "nonconforming_record"
  | "envelope_field_missing"
  | "declaration_deviation"
  | "declaration_content_dependent"
  | "records_omitted"
  | "records_surplus"
  | "leaf_count_unreadable"
  | "no_disclosure"
  | "missing_disclosure"
  | "unreadable_disclosure"
  | "unaccounted_disclosure"
  | "wrapper_unsupported"
  | "body_hash_differs"
  | "seal_signature_invalid"
  | "body_malformed"
  | "stamp_invalid"
  | "stamp_unwitnessed"
  | "checkpoint_invalid"
  | "envelope_malformed"
  | "envelope_signature_invalid"
  | "payload_hash_differs"
  | "entry_malformed"
  | "inclusion_invalid"
  | "content_hash_differs"
  | "export_malformed"
  | "export_source_differs"
  | "export_verdict_differs"
  | "attestation_invalid"
  | "declaration_malformed"
  | "declared_absent"
  | "undeclared_present"
  | "withheld_but_disclosed"
  | "duplicate_event_id"
  | "pair_record_undeclared"
  | "pair_record_not_a_handoff"
  | "role_handoff_unclaimed"
  | "role_step_claimed"
  | "role_step_governed"
  | "role_step_unreadable"
  | "chain_second_root"
  | "chain_fork"
  | "chain_link_dangling"
  | "chain_claimed_absent"
  | "content_dependent_withholding"
  | "content_dependent_disclosure"
  | "event_type_not_in_set"
  | "event_schema_misplaced"
  | "event_schema_missing"
  | "event_schema_invalid"
  | "event_schema_unknown"
  | "unknown_field"
  | "missing_field"
  | "bad_value"
  | "hidden_field_present"
  | "revealed_field_absent"
  | "revealed_field_unlisted"
  | "capture_not_at_head"
  | "file_parts_exceed_parts"
  | "unchecked_held_parts_missing"
  | "unchecked_held_parts_mismatch"
  | "unchecked_held_parts_exceed_file_parts"
  | "part_index_out_of_range"
  | "closing_count_mismatch"
  | "artifact_reason_mismatch"
  | "pair_type_mismatch"
  | "pair_run_mismatch"
  | "pair_call_mismatch"
  | "pair_field_mismatch"
  | "graph_malformed"
  | "version_differs"
  | "parent_absent"
  | "cycle_found"
  | "tenant_crossed"
  | "lineage_broken"
  | "graph_root_differs"
  | "merkle_root_differs"
  | "node_hash_differs"
  | "receipt_signature_invalid"
  | "archive_seal_invalid"
  | "signer_not_pinned"
  | "case_malformed"
  | "case_metadata_differs"
  | "time_falls"
  | "sequence_not_rising"
  | "blob_differs"
  | "action_chain_broken"
  | "frame_ref_unresolved"
  | "continuity_differs"
  | "id_repeated"
  | "agent_unlisted"
  | "verifier_unknown"
  | "binding_out_of_scope"
  | "binding_hash_differs"
  | "chain_integrity_violation"
  | "temporal_violation"
  | "report_malformed"
  | "report_payload_differs"
  | "fingerprint_differs"
  | "report_signature_invalid"
  | "report_of_other_bundle"
  | "bundle_saved_again"
  | "report_states_failure"
  | "receipt_malformed"
  | "computation_unknown"
  | "signing_message_differs"
  | "pack_seal"
  | "pack_shape"
  | "declaration"
  | "stamps"
  | "record_signature"
  | "record_bytes"
  | "record_inclusion"
  | "record_count"
  | "body_content"
  | "handoff_fields"
  | "counterpart"
  | "attachment"
  | "confirmation"
  | "record_content"
  | "log_files"
  | "described_files"
  | "export_source"
  | "export_verdict"
  | "attestations"
  | "witness"
  | "follows_rules"
  | "listed_records"
  | "message_hash"
  | "sequence"
  | "self_handoff"
  | "counterparty_named"
  | "signer_trusted"
  | "independent_time"
  | "completeness"
  | "schema"
  | "transcript_version"
  | "no_orphan_parents"
  | "no_cycles"
  | "tenant_isolation"
  | "required_lineage"
  | "graph_root"
  | "merkle_root"
  | "schema_parse"
  | "timeline_ordering"
  | "merkle_roots"
  | "receipt_commitments"
  | "frame_refs_resolve"
  | "continuity_consistency"
  | "no_orphans"
  | "hash_algorithms_known"
  | "same_scope_isolation"
  | "substrate_bindings"
  | "authority_temporal_validity"
  | "HATS-V-CHECK-001"
  | "HATS-V-CHECK-007"
  | "archive_seal"
  | "report_schema"
  | "payload_hash"
  | "key_fingerprint"
  | "report_signature"
  | "bundle_hash"
  | "report_result"
  | "receipt_schema"
  | "computation_type"
  | "signing_message"
  | "data_hash"
  | "REQUIRES_RECEIPT_PAYLOAD"
  | "REQUIRES_FILE"
  | "REQUIRES_RECORD_BYTES"
  | "REQUIRES_COUNTERPART"
  | "REQUIRES_DECLARATION"
  | "REQUIRES_WITNESSED_STAMP"
  | "REQUIRES_RECORDS"
  | "REQUIRES_LISTED_RECORDS"
  | "VERSION_NOT_KNOWN"
  | "REQUIRES_LOG_FILE"
  | "NO_CONTENT_COMMITMENT"
  | "PART_NOT_VERIFIABLE"
  | "MESSAGE_TOO_LARGE"
  | "FORMAT_NOT_READ"
  | "PREREQUISITE_FAILED"
  | "NOTHING_TO_CHECK"
  | "NO_TRUSTED_KEYS"
  | "SEALER_NOT_PINNED"
  | "REQUIRES_PUBLIC_RECORD"
  | "WITNESS_NOT_OBTAINED"
  | "BEYOND_THE_FILES"
  | "BUNDLE_HAS_NO_SIGNED_GRAPH"
  | "ARCHIVE_UNREADABLE"
  | "ARCHIVE_NOT_PAIRED"
  | "ARCHIVE_INCOMPLETE"
  | "SIGNER_KEY_UNRESOLVED"
  | "REQUIRES_BLOB"
  | "REQUIRES_BUNDLE"
  | "REQUIRES_DATA"
  | "NO_SIGNATURE"
  | "outcome_not_accepted"
  | "sequence_gap"
  | "listed_record_absent"
  | "pack_reissued"
  | "chain_link_absent"
  | "run_account_differs"
  | "adapter_chain_gap"
  | "store_record_not_in_pack"
  | "case_file_differs"
  | "sealer_not_signer"
  | "declaration_heading_differs"
  | "case_ids_differ"
  | "received_before_sent"
  | "signed_outside_interval"
  | "witness_not_public"
  | "witness_id_invalid"
  | "attestation_witness_differs"
  | "pack_asserts_failure"
  | "pack_without_handoff"
  | "described_file_absent"
  | "archive_unused"
  | "committed_file_not_opened"
  | "part_mismatched"
  | "part_inline_mismatched"
  | "part_malformed_descriptor"
  | "part_url_not_committed"
  | "parts_not_an_array"
  | "message_file_differs"
  | "confirmation_differs"
  | "ran_after_refusal"
  | "stamped_records_not_shown"
  | "pack_extended"
  | "sealer_unlinked"
  | "one_organisation"
  | "file_not_vouched_for"
  | "not_an_agent_record"
  | "plumbing"
  | "content_scrubbed"
  | "start_absent"
  | "start_ambiguous"
  | "start_not_captured"
  | "start_undeclared"
  | "unended"
  | "ended_more_than_once"
  | "completed_with_open_operation"
  | "handoff_parts_mismatch"
  | "data_mode_mixed"
  | "seq_duplicate"
  | "seq_gap"
  | "closing_not_held"
  | "part_address_only"
  | "held_parts_unchecked"
  | "content_withheld_by_declaration"
  | "co_signatures_present"
  | "declaration_claim_unchecked"
  | "other_declaration"
  | "other_cases_left_out"
  | "duplicate_pack"
  | "duplicate_record"
  | "completed_from_archive"
  | "archive_file_differs"
  | "export_graded_by_source"
  | "case_index_unreadable"
  | "case_index_pack_missing"
  | "case_index_pack_unlisted"
  | "case_index_file_missing"
  | "case_index_file_unlisted"
  | "case_index_file_differs"
  | "case_index_names_absent"
  | "formats_differ"
  | "archive_unwrapped"
  | "byte_order_mark_dropped"
  | "utf16_decoded"
  | "given_twice"
  | "name_shared"
  | "path_outside_archive"
  | "link_not_followed"
  | "empty_directory"
  | "file_not_used"
  | "litter_ignored"
  | "format_is_a_proposal"
  | "archive_layout_unpublished"
  | "archive_not_used"
  | "archives_pooled"
  | "case_fields_unprotected"
  | "actions_without_session"
  | "chains_without_tip"
  | "content_saved_again"
  | "unsigned_copy_differs"
  | "no_evidence"
  | "mixed_families"
  | "several_bundles"
  | "bundle_missing"
  | "saved_report"
  | "invalid_baseline"
  | "empty_file"
  | "web_page"
  | "not_an_archive"
  | "unsupported_format"
  | "embedded_evidence"
  | "password_protected"
  | "cut_short"
  | "damaged_archive"
  | "repeated_entry"
  | "invalid_json"
  | "limit_exceeded"
  | "read_failed"
  | "write_failed"
  | "invalid_usage"
  | "case_not_found"
  | "invalid_key";
/**
 * The detected role of a file. A container has the first of these roles that any of its entries has.
 */
export type TakenFor =
  /**
   * A Sanning pack or bundle, several of them, or part of one.
   */
  | "pack"
  /**
   * A hand-off attachment or confirmation.
   */
  | "handoff_record"
  /**
   * A replay graph.
   */
  | "replay_graph"
  /**
   * An H33 case bundle.
   */
  | "case_bundle"
  /**
   * An H33 signed verify report.
   */
  | "signed_report"
  /**
   * An H33 74-byte receipt.
   */
  | "receipt"
  /**
   * A receipts archive or log store, or part of one.
   */
  | "receipts_archive"
  /**
   * Bytes that the evidence commits to.
   */
  | "content"
  /**
   * A file that no evidence here mentions.
   */
  | "unrelated"
  /**
   * A metadata file created by an operating system.
   */
  | "litter";
/**
 * Which end of a hand-off a record is.
 */
export type Side =
  /**
   * `handoff.sent` or `agent.handoff.sent`.
   */
  | "sent"
  /**
   * `handoff.received` or `agent.handoff.received`.
   */
  | "received";
/**
 * Why a record has several candidate counterparts.
 */
export type Situation =
  /**
   * Some of the records have no exact match at all.
   */
  | "unmatched"
  /**
   * One key sent to several.
   */
  | "fan_out"
  /**
   * One key received from several.
   */
  | "fan_in"
  /**
   * One message was recorded more than once.
   */
  | "redelivery"
  /**
   * One record is given more than once, as in two issues of a pack.
   */
  | "repeated_record"
  /**
   * Two cases use the same numbers.
   */
  | "two_cases"
  /**
   * One case uses a number twice.
   */
  | "renumbering";
/**
 * The result of comparing a stamp with the bytes under its witness id.
 */
export type WitnessStatus =
  /**
   * No bytes were obtained.
   */
  | "not_checked"
  /**
   * The bytes are the stamp's. This does not show who published them, or when.
   */
  | "confirmed"
  /**
   * The bytes are not the stamp's.
   */
  | "differs";
/**
 * The result of comparing a record's content with its signed hash.
 */
export type ContentStatus =
  /**
   * The content has the signed hash.
   */
  | "matched"
  /**
   * The content supplied for the record has another hash.
   */
  | "differs"
  /**
   * The content is absent, and the pack's declaration says that it is withheld.
   */
  | "withheld"
  /**
   * The content is absent.
   */
  | "absent"
  /**
   * The envelope is invalid, or the record has no usable hash.
   */
  | "not_checked";

/**
 * The result of checking a set of files.
 */
export interface Report {
  /**
   * Always `handoff-check.report/1`.
   */
  schema: string;
  /**
   * The version of the library that wrote this report.
   */
  kernel_version: string;
  /**
   * The verifier that wrote this report.
   */
  build: Build;
  /**
   * Whether the content of messages and logs is left out, at the caller's request.
   */
  redacted: boolean;
  /**
   * How this report differs from a saved one; none unless the caller gave one.
   */
  baseline: Baseline | null;
  /**
   * What the files were checked as.
   */
  kind: Kind;
  /**
   * What was found.
   */
  verdict: Verdict;
  /**
   * Sanning's six claims; none unless a pack is read under `sanning.agent/1`.
   */
  sanning_claims: SanningClaims | null;
  /**
   * Why `verdict` is `failed`; none for another verdict, or without `sanning_claims`.
   */
  failure_kind: FailureKind | null;
  /**
   * What may be relied on, in a sentence or two.
   */
  headline: string;
  /**
   * Whether any record is signed as sandbox evidence.
   */
  sandbox: boolean;
  /**
   * The highest level that these files could attain.
   */
  ceiling: Level | null;
  /**
   * The highest level, up to the ceiling, with no failed check at or below it.
   */
  attained: Level | null;
  /**
   * Whether `exit_code` is 0. Gate on this: `verdict` ignores pins, sandbox records and the required level.
   */
  passed: boolean;
  /**
   * The command's exit code.
   */
  exit_code: number;
  /**
   * The level the caller required, if any.
   */
  required: Level | null;
  /**
   * One row per case of Sanning evidence, those to follow up first.
   */
  cases: Case[];
  /**
   * The case that the caller selected. The report covers only the group of packs that holds it.
   */
  selected_case: string | null;
  /**
   * Whether the caller required all packs to be read as one case.
   */
  single_case: boolean;
  /**
   * Why the ceiling is not higher.
   */
  caps: Cap[];
  /**
   * Every input file, sorted by name.
   */
  inputs: InputFile[];
  /**
   * Checks that some subject failed.
   */
  checks_failed: Check[];
  /**
   * Checks that no subject failed, and that could not be performed on at least one subject.
   */
  checks_not_performed: Check[];
  /**
   * Checks that every subject passed.
   */
  checks_passed: Check[];
  /**
   * Every key that signed or sealed something.
   */
  keys: Key[];
  /**
   * The keys that the user pinned, each as `[NAME=]HEX`.
   */
  pinned_keys: string[];
  /**
   * The keys that the user pinned or supplied for comparison, and that signed and sealed nothing in the input.
   */
  unmatched_keys: Key[];
  /**
   * Sanning packs, each distinct one once.
   */
  packs: Pack[];
  /**
   * The ledger: one row per message, unmatched first.
   */
  messages: Message[];
  /**
   * The hand-off records that the ledger and the candidate sets point into.
   */
  handoff_records: HandoffRecord[];
  /**
   * Each set of candidate counterparts that a finding refers to, once.
   */
  candidate_sets: CandidateSet[];
  /**
   * The results that affect the verdict, worst first.
   */
  findings: Finding[];
  /**
   * Properties of the evidence that the verdict does not reflect. They never affect the verdict.
   */
  observations: Observation[];
  /**
   * What was ignored, unwrapped, withheld or taken from an archive.
   */
  notes: Note[];
  /**
   * What to ask for, most useful first.
   */
  needs: Need[];
  /**
   * The records whose content came from outside their pack.
   */
  completed_from_archive: ArchiveUse[];
  /**
   * Each stamp or checkpoint, with the hash that its public record must have.
   */
  witnesses: Witness[];
  /**
   * The gateways and witness files that the user chose; none if there were none.
   */
  witness_lookup: WitnessLookup | null;
  /**
   * Statements in the files that no check verifies.
   */
  claims: Claim[];
  /**
   * The replay graph, if one was read.
   */
  graph: Graph | null;
  /**
   * The H33 case bundle's timeline, if one was read.
   */
  timeline: Timeline | null;
}
/**
 * What identifies a verifier.
 */
export interface Build {
  /**
   * The version of the library.
   */
  version: string;
  /**
   * The Git commit of its source, followed by `-dirty` if that had uncommitted changes; none if not recorded.
   */
  commit: string | null;
}
/**
 * How a report differs from a saved one. It never changes the verdict or the exit code.
 */
export interface Baseline {
  /**
   * The file name of the saved report.
   */
  name: string;
  /**
   * The verifier that the saved report names.
   */
  build: Build;
  /**
   * Whether both list the same file contents. Names, system files and the saved report itself are ignored.
   */
  same_inputs: boolean;
  /**
   * Whether `result_differences` is empty.
   */
  same_result: boolean;
  /**
   * The files that are missing, added or changed.
   */
  input_differences: InputDifference[];
  /**
   * The results that differ. Codes and counts are compared, and wording is not.
   */
  result_differences: ValueDifference[];
  /**
   * The options that differ, which can explain a different result.
   */
  option_differences: ValueDifference[];
  /**
   * The kinds of result that the saved report does not state.
   */
  not_compared: Topic[];
}
/**
 * A file that only one of two checks read, or whose bytes changed between them.
 */
export interface InputDifference {
  /**
   * Its name in the new check, or else in the old one.
   */
  name: string;
  /**
   * Its SHA-256 in the old check; none if it was added.
   */
  old_sha256: Hex32 | null;
  /**
   * Its SHA-256 in the new check; none if it is missing.
   */
  new_sha256: Hex32 | null;
}
/**
 * A result or option whose value differs between two checks.
 */
export interface ValueDifference {
  /**
   * The kind of value.
   */
  topic: Topic;
  /**
   * The code, case id, event id or key that it belongs to; empty if the topic has one value.
   */
  name: string;
  /**
   * The value in the saved report; none if absent.
   */
  old: string | null;
  /**
   * The value in this report; none if absent.
   */
  new: string | null;
}
/**
 * The state of each of Sanning's six claims.
 */
export interface SanningClaims {
  /**
   * Each seal and each record has a valid signature.
   */
  signed: ClaimState;
  /**
   * Each body, record and disclosed content has the hash that was signed.
   */
  unchanged: ClaimState;
  /**
   * Each record is under a stamp that names a witness. The witness is not looked up.
   */
  witnessed: ClaimState;
  /**
   * Each pack holds what its declaration and its closing records list.
   */
  complete: ClaimState;
  /**
   * Both sides of each hand-off recorded the same message.
   */
  agreed: ClaimState;
  /**
   * Each record follows `sanning.agent/1`.
   */
  follows_rules: ClaimState;
}
/**
 * One case of Sanning evidence.
 */
export interface Case {
  /**
   * Its id, as the evidence states it; none if its packs state no id.
   */
  case_id: string | null;
  /**
   * The group of linked packs that holds it. Cases with the same number share one verdict.
   */
  group_index: number;
  /**
   * The verdict of its group; none if the group spans several cases.
   */
  verdict: Verdict | null;
  /**
   * The ceiling of its group; none if the group spans several cases.
   */
  ceiling: Level | null;
  /**
   * The level that its group attained; none if it attained none, or spans several cases.
   */
  attained: Level | null;
  /**
   * What it requires from the reader.
   */
  status: CaseStatus;
  /**
   * The reason for `status`, in one sentence.
   */
  headline: string;
  /**
   * The packs that hold its records, as indices into `packs`.
   */
  pack_indices: number[];
  /**
   * The keys that signed its records.
   */
  signers: Hex32[];
  /**
   * The earliest time signed in its records.
   */
  period_start: string | null;
  /**
   * The latest time signed in its records.
   */
  period_end: string | null;
  /**
   * How many messages it has.
   */
  message_count: number;
  /**
   * How many of its messages match exactly.
   */
  matched_count: number;
}
/**
 * One cause that limits the ceiling.
 */
export interface Cap {
  /**
   * The stable reason.
   */
  reason: Code;
  /**
   * The cause in these files, in one sentence.
   */
  detail: string;
  /**
   * Whether adding a receipts archive could lift this cap.
   */
  archive_helps: boolean;
}
/**
 * An input file.
 */
export interface InputFile {
  /**
   * Its name or relative path.
   */
  name: string;
  /**
   * Its size in bytes.
   */
  size: number;
  /**
   * Its SHA-256.
   */
  sha256: Hex32;
  /**
   * Its detected role.
   */
  taken_for: TakenFor;
}
/**
 * One check, counted over every subject it applies to.
 */
export interface Check {
  /**
   * The check.
   */
  code: Code;
  /**
   * The level it belongs to; none if it belongs to neither level.
   */
  level: Level | null;
  /**
   * Why it was not performed; set only in `checks_not_performed`.
   */
  reason: Code | null;
  /**
   * The counts, or the reason, as a sentence.
   */
  detail: string;
  /**
   * How many subjects passed.
   */
  passed: number;
  /**
   * How many subjects failed.
   */
  failed: number;
  /**
   * How many subjects could not be checked.
   */
  not_performed: number;
}
/**
 * A Sanning public key, or a replay graph's key id.
 */
export interface Key {
  /**
   * The key.
   */
  key: Hex32;
  /**
   * The name the evidence gives it, which anyone can claim.
   */
  stated_name: string | null;
  /**
   * The name that the user assigned to it.
   */
  given_name: string | null;
  /**
   * Whether the user supplied it, as a pin or for comparison.
   */
  expected: boolean;
  /**
   * Whether the user pinned it.
   */
  pinned: boolean;
  /**
   * How many records or nodes it signed.
   */
  signed: number;
  /**
   * How many packs, graphs or reports it sealed.
   */
  sealed: number;
}
/**
 * A Sanning pack.
 */
export interface Pack {
  /**
   * Where it was found.
   */
  ref: string;
  /**
   * The key it names as its sealer. That key is established only if `grade` is set.
   */
  signing_key: Hex32 | null;
  /**
   * Its grade; none if its seal is invalid.
   */
  grade: Verdict | null;
  /**
   * The issuer's name, as stated.
   */
  issuer: string | null;
  /**
   * The case it declares.
   */
  case_id: string | null;
  /**
   * The type of its body.
   */
  body_type: string | null;
  /**
   * How many records were read.
   */
  records: number;
  /**
   * How many records it declares withheld.
   */
  records_withheld: number;
  /**
   * How many records have content here that recomputes to the signed hash.
   */
  records_with_content: number;
}
/**
 * One row of the ledger. An unmatched row has both sides if exactly one unmatched record corresponds to another.
 */
export interface Message {
  /**
   * The sender's key.
   */
  sender: Hex32;
  /**
   * The receiver's key.
   */
  receiver: Hex32;
  /**
   * The sender's number for it.
   */
  sequence: number;
  /**
   * The case it is filed under.
   */
  case_id: string | null;
  /**
   * When its first record says it was signed.
   */
  signed_at: string | null;
  /**
   * The receiver's outcome. If there are several, one that is not `accepted`.
   */
  outcome: string | null;
  /**
   * Whether two distinct keys name each other with the same hash and sequence, and both signatures are valid.
   */
  matched: boolean;
  /**
   * The sender's records, as indices into `handoff_records`.
   */
  sent: number[];
  /**
   * The receiver's records, as indices into `handoff_records`.
   */
  received: number[];
  /**
   * The pairing checks that the row's two sides fail.
   */
  failed_checks: Code[];
  /**
   * The message as sent, or as received if only that side is available. Present only if its hash matches.
   */
  content: Excerpt | null;
  /**
   * The message as received, if it differs from the sender's. Present only if its hash matches.
   */
  received_content: Excerpt | null;
  /**
   * The first fields that differ, if both messages are available.
   */
  differences: Difference[];
  /**
   * How many more fields differ.
   */
  more_differences: number;
  /**
   * The files the message describes.
   */
  files: DescribedFile[];
}
/**
 * The start of a message.
 */
export interface Excerpt {
  /**
   * Its text.
   */
  text: string;
  /**
   * The size of the whole message in bytes.
   */
  size: number;
  /**
   * Whether `text` stops before the end.
   */
  truncated: boolean;
}
/**
 * A field that the two sides recorded differently.
 */
export interface Difference {
  /**
   * The field, such as `lines[2].amount`; empty for the whole message.
   */
  path: string;
  /**
   * The sender's value as JSON; none if it has no such field.
   */
  sent: string | null;
  /**
   * The receiver's value as JSON; none if it has no such field.
   */
  received: string | null;
}
/**
 * A file that a message describes by its hash.
 */
export interface DescribedFile {
  /**
   * Its name, as the message states it.
   */
  name: string | null;
  /**
   * Its SHA-256.
   */
  sha256: Hex32;
  /**
   * Its size in bytes, as the message states it.
   */
  size: number;
  /**
   * The name of the input file with this hash; none if it is absent.
   */
  matched_file: string | null;
  /**
   * The size in bytes of `matched_file`. The check fails if it differs from `size`.
   */
  matched_size: number | null;
}
/**
 * A well-formed hand-off record with a valid signature.
 */
export interface HandoffRecord {
  /**
   * Its pack, as an index into `packs`; none for a detached record.
   */
  pack_index: number | null;
  /**
   * Its index in its pack.
   */
  record_index: number;
  /**
   * Its own id.
   */
  event_id: string | null;
  /**
   * Which end it records.
   */
  side: Side;
  /**
   * Whether it is read under `sanning.agent/1`; omitted if not. Records pair only within one format.
   */
  agent_format?: boolean;
  /**
   * The key that signed it.
   */
  signer: Hex32;
  /**
   * The key it names as the other end.
   */
  counterparty: Hex32;
  /**
   * The sender's number for the message.
   */
  sequence: number;
  /**
   * The hash of the message.
   */
  message_hash: Hex32;
  /**
   * The case it is filed under.
   */
  case_id: string | null;
  /**
   * When the signer says it was signed.
   */
  signed_at: string | null;
  /**
   * The receiver's outcome: `accepted`, `rejected` or `failed`.
   */
  outcome: string | null;
  /**
   * A record that matches it exactly, as an index into `handoff_records`.
   */
  matched_with: number | null;
  /**
   * Its ledger row, as an index into `messages`.
   */
  message_index: number;
}
/**
 * Every record of one side signed by one key: the candidates of each record that names that key.
 */
export interface CandidateSet {
  /**
   * The key.
   */
  signer: Hex32;
  /**
   * The side.
   */
  side: Side;
  /**
   * The well-formed candidates, unmatched first, as indices into `handoff_records`.
   */
  records: number[];
  /**
   * How many more candidates are malformed.
   */
  malformed: number;
  /**
   * What makes them ambiguous; several may apply.
   */
  situations: Situation[];
}
/**
 * A result that affects the verdict. For Sanning evidence, one per exception of its case reading.
 */
export interface Finding {
  /**
   * The kind of finding.
   */
  code: Code;
  /**
   * The verdict it contributes to the overall verdict.
   */
  effect: Verdict;
  /**
   * What was found here, in a sentence or two.
   */
  detail: string;
  /**
   * The case it belongs to; none if it belongs to no single case.
   */
  case_id: string | null;
  /**
   * The pack, as an index into `packs`.
   */
  pack_index: number | null;
  /**
   * The record's index in its pack.
   */
  record_index: number | null;
  /**
   * The record's own id.
   */
  event_id: string | null;
  /**
   * The ledger row, as an index into `messages`.
   */
  message_index: number | null;
  /**
   * The record, as an index into `handoff_records`.
   */
  handoff_record_index: number | null;
  /**
   * What the record was compared with, as an index into `candidate_sets`.
   */
  candidate_set_index: number | null;
  /**
   * The node of `graph`, or the entry of `timeline`, that is at fault.
   */
  entry_index: number | null;
  /**
   * The key whose record is missing.
   */
  counterparty_key: Hex32 | null;
  /**
   * The pairing checks that some candidate failed.
   */
  failed_checks: Code[];
  /**
   * How many candidates or deviations the finding counts.
   */
  count: number | null;
  /**
   * The pack's grade, for `pack_grade_not_verified`.
   */
  status: Verdict | null;
  /**
   * The causes of that grade, each once.
   */
  causes: Code[];
  /**
   * The particular faults behind the finding.
   */
  faults: Fault[];
}
/**
 * One specific defect behind a finding.
 */
export interface Fault {
  /**
   * The kind of fault.
   */
  code: Code;
  /**
   * Where it is, and the values that disagree.
   */
  detail: string;
}
/**
 * A property of the evidence that the verdict does not reflect.
 */
export interface Observation {
  /**
   * The kind of observation.
   */
  code: Code;
  /**
   * Whether it is shown beside the verdict. Other observations are common in valid evidence.
   */
  flag: boolean;
  /**
   * What the evidence shows here.
   */
  detail: string;
  /**
   * The case it belongs to; none if it belongs to no single case.
   */
  case_id: string | null;
  /**
   * The pack concerned, as an index into `packs`.
   */
  pack_index: number | null;
  /**
   * The records concerned.
   */
  records: RecordRef[];
}
/**
 * The location of a record.
 */
export interface RecordRef {
  /**
   * The pack, as an index into `packs`; none for a detached record.
   */
  pack_index: number | null;
  /**
   * The record's index in its pack, or among the detached records.
   */
  record_index: number;
}
/**
 * Information that does not affect the verdict.
 */
export interface Note {
  /**
   * The kind of note.
   */
  code: Code;
  /**
   * What it concerns here.
   */
  detail: string;
  /**
   * The case it belongs to; none if it belongs to no single case.
   */
  case_id: string | null;
  /**
   * The pack concerned, as an index into `packs`.
   */
  pack_index: number | null;
}
/**
 * Missing evidence to request.
 */
export interface Need {
  /**
   * The reason it would remove.
   */
  reason: Code;
  /**
   * What to ask for, as a noun phrase.
   */
  what: string;
  /**
   * The case it belongs to; none if it belongs to no single case.
   */
  case_id: string | null;
  /**
   * The key whose holder can supply it, if known.
   */
  from_key: Hex32 | null;
  /**
   * What that evidence would resolve, as a sentence.
   */
  settles: string;
}
/**
 * A record whose content was found outside its pack.
 */
export interface ArchiveUse {
  /**
   * The pack, as an index into `packs`.
   */
  pack_index: number;
  /**
   * The record's index in its pack.
   */
  record_index: number;
  /**
   * The file that has its content.
   */
  file: string;
}
/**
 * A stamp or checkpoint, and the public record it points to.
 */
export interface Witness {
  /**
   * The packs that contain it, as indices into `packs`.
   */
  pack_indices: number[];
  /**
   * The kind of public record, such as `arweave`; none if it names no witness.
   */
  kind: string | null;
  /**
   * Its id there; none if the stated id is malformed, which `witness_id_invalid` flags.
   */
  id: string | null;
  /**
   * The SHA-256 that the bytes under that id must have.
   */
  sha256: Hex32;
  /**
   * The start of the interval it states.
   */
  interval_start: string | null;
  /**
   * The end of the interval it states.
   */
  interval_end: string | null;
  /**
   * The result over all `answers`: one difference outweighs any confirmation.
   */
  status: WitnessStatus;
  /**
   * The result from each gateway that was asked, and from each witness file that belongs to this stamp.
   */
  answers: WitnessAnswer[];
}
/**
 * The result from one gateway or witness file.
 */
export interface WitnessAnswer {
  /**
   * The gateway's URL, or the file's name.
   */
  source: string;
  /**
   * The result from this source alone.
   */
  status: WitnessStatus;
  /**
   * The result, or why there is none, as a sentence.
   */
  detail: string;
}
/**
 * The sources that the user chose for the bytes of witnesses.
 */
export interface WitnessLookup {
  /**
   * The URLs of the gateways.
   */
  gateways: string[];
  /**
   * The names of the witness files, sorted.
   */
  files: string[];
  /**
   * Why each witness file that belongs to no stamp was not used, as a sentence.
   */
  unused_files: string[];
  /**
   * Whether every witness file gave a result and, with gateways, every stamp did. If not, exit code 0 becomes 3.
   */
  settled: boolean;
}
/**
 * A statement in the files that no check verifies.
 */
export interface Claim {
  /**
   * What it is about, such as "Witness cache".
   */
  topic: string;
  /**
   * Who states what.
   */
  detail: string;
  /**
   * The pack that contains it, as an index into `packs`.
   */
  pack_index: number | null;
}
/**
 * A replay graph.
 */
export interface Graph {
  /**
   * The id of the key that sealed it, as stated.
   */
  sealer_key_id: Hex32;
  /**
   * Its root, as stated.
   */
  graph_root: Hex32;
  /**
   * Its nodes, parents before children wherever no cycle prevents that.
   */
  nodes: GraphNode[];
}
/**
 * A node of a replay graph.
 */
export interface GraphNode {
  /**
   * Its hash, as stated.
   */
  canonical_hash: Hex32;
  /**
   * Its type, such as `policy`.
   */
  node_type: string;
  /**
   * Its tenant.
   */
  tenant_id: string;
  /**
   * Its time in milliseconds since 1970, as stated.
   */
  timestamp_ms: number;
  /**
   * The id of the key that signed it, as stated.
   */
  signer_key_id: Hex32;
  /**
   * The parents that are in the graph, as indices into `nodes`.
   */
  parents: number[];
}
/**
 * An H33 case bundle's events.
 */
export interface Timeline {
  /**
   * The case's number and title, as stated.
   */
  title: string;
  /**
   * Actions and proofs in the bundle's order, with governance events placed among them by time.
   */
  entries: TimelineEntry[];
}
/**
 * An action, proof, delegation or revocation.
 */
export interface TimelineEntry {
  /**
   * Its id.
   */
  event_id: string;
  /**
   * Its kind, as stated.
   */
  kind: string;
  /**
   * What the action or proof was, as stated, such as `tool_call`.
   */
  label: string | null;
  /**
   * Its time, as stated.
   */
  timestamp: string;
  /**
   * Who acted, or whose authority changed.
   */
  actor: string | null;
  /**
   * The authority it needs, grants or revokes.
   */
  scope: string | null;
}
/**
 * Why there is no verdict.
 */
export interface Refusal {
  /**
   * The kind of refusal.
   */
  code: Code;
  /**
   * The file, the cause and the remedy.
   */
  message: string;
  /**
   * Each input file that must be removed or replaced.
   */
  files: RefusedFile[];
}
/**
 * An input file that cannot be read.
 */
export interface RefusedFile {
  /**
   * Its name as the caller provided it.
   */
  name: string;
  /**
   * The kind of refusal.
   */
  code: Code;
  /**
   * The cause and the remedy.
   */
  message: string;
}
/**
 * Every record in a set of files.
 */
export interface RecordList {
  /**
   * One row per record: each pack's records in order, then the hand-off records that are in no pack. For a
   * replay format, one row per node or entry.
   */
  rows: RecordRow[];
  /**
   * The names of packs whose records are not listed, because their seal is invalid or their body is unreadable.
   */
  unread_packs: string[];
}
/**
 * One record. Unless `verified` is true, its fields are only what the pack asserts.
 */
export interface RecordRow {
  /**
   * The pack, as an index into the report's `packs`; none for a record outside any pack.
   */
  pack_index: number | null;
  /**
   * The record's index in its pack, or among the records outside packs.
   */
  record_index: number;
  /**
   * The envelope's `event_id`.
   */
  event_id: string | null;
  /**
   * The envelope's `public_key`.
   */
  public_key: Hex32 | null;
  /**
   * The agent's name as the record states it, which anyone can claim.
   */
  stated_name: string | null;
  /**
   * The record's `event_type`.
   */
  event_type: string | null;
  /**
   * The record's `context.case_id`.
   */
  case_id: string | null;
  /**
   * The envelope's `signed_at`, which is the signer's own clock.
   */
  signed_at: string | null;
  /**
   * Whether the signature, the hash of the record's bytes and, in a pack, the inclusion proof are all valid.
   */
  verified: boolean;
  /**
   * One line that describes the record.
   */
  summary: string;
  /**
   * A phrase for each thing that is wrong, absent or not checked, worst first. The wording may change.
   */
  problems: string[];
  /**
   * Whether the content was found and has the signed hash.
   */
  content_status: ContentStatus;
  /**
   * The start of the content, only if `content_status` is `matched`.
   */
  content: Excerpt | null;
  /**
   * The `sanning.agent/1` reading; none for a record of the earlier format, or one that could not be read.
   */
  conformance: Conformance | null;
}
/**
 * Whether a record follows `sanning.agent/1`, alone and together with the other records.
 */
export interface Conformance {
  /**
   * `verified`, `failed` or `incomplete`; none for a valid record that is not an agent record.
   */
  verdict: Verdict | null;
  /**
   * Every reason that the verdict is not `verified`, in the specification's order.
   */
  reasons: Violation[];
  /**
   * Findings, which never change the verdict, in the specification's order.
   */
  findings: Code[];
}
/**
 * One reason that a record is not `verified`.
 */
export interface Violation {
  /**
   * The reason's code.
   */
  reason: Code;
  /**
   * A JSON pointer to the field in the record. It can contain member names from the evidence.
   */
  at: string;
}
/**
 * How a new delivery differs from an old one.
 */
export interface Comparison {
  /**
   * Always `handoff-check.diff/1`.
   */
  schema: string;
  /**
   * The verifier that checked both deliveries.
   */
  build: Build;
  /**
   * Whether both hold the same evidence and have the same result. Packaging and file names are ignored.
   */
  identical: boolean;
  /**
   * The command's exit code: 0 if `identical`, and otherwise 1.
   */
  exit_code: number;
  /**
   * The main differences, in a sentence or two.
   */
  headline: string;
  /**
   * The result of the old delivery.
   */
  old: DeliveryResult;
  /**
   * The result of the new delivery.
   */
  new: DeliveryResult;
  /**
   * The records that only the new delivery holds.
   */
  records_added: ComparedRecord[];
  /**
   * The records that only the old delivery holds.
   */
  records_removed: ComparedRecord[];
  /**
   * The records in both whose signed content only the new delivery holds.
   */
  content_added: ComparedRecord[];
  /**
   * The records in both whose signed content only the old delivery holds.
   */
  content_removed: ComparedRecord[];
  /**
   * The cases, except those that are clean in both. A case is also `new` if it was clean and no longer is.
   */
  cases: ComparedCaseChanges;
  /**
   * The findings.
   */
  findings: ComparedItemChanges;
  /**
   * The observations that are flags.
   */
  flags: ComparedItemChanges;
  /**
   * The needs.
   */
  needs: ComparedItemChanges;
  /**
   * The keys of both deliveries, sorted, each as the newest report describes it.
   */
  keys: Key[];
  /**
   * The input files that are missing, added or changed.
   */
  input_differences: InputDifference[];
}
/**
 * The overall result of one delivery.
 */
export interface DeliveryResult {
  /**
   * The report's title, with its qualifiers.
   */
  title: string;
  /**
   * The report's `verdict`.
   */
  verdict: Verdict;
  /**
   * The report's `passed`.
   */
  passed: boolean;
  /**
   * The report's `ceiling`.
   */
  ceiling: Level | null;
  /**
   * The report's `attained`.
   */
  attained: Level | null;
  /**
   * The report's `headline`.
   */
  headline: string;
  /**
   * How many distinct records it holds.
   */
  record_count: number;
  /**
   * The packs whose records could not be read, and so were not compared.
   */
  unread_packs: string[];
}
/**
 * A Sanning record, a node of a replay graph or an event of an H33 case bundle.
 */
export interface ComparedRecord {
  /**
   * Its id. For a node, its hash.
   */
  event_id: string | null;
  /**
   * The case it is filed under.
   */
  case_id: string | null;
  /**
   * Its type.
   */
  event_type: string | null;
  /**
   * The key that it names as its signer. For a node, the key id.
   */
  public_key: Hex32 | null;
  /**
   * When its signer says it was signed.
   */
  signed_at: string | null;
  /**
   * One line that describes it.
   */
  summary: string;
  /**
   * The first pack that holds it.
   */
  pack: string | null;
  /**
   * Whether it verified. If not, its fields are only what the file asserts.
   */
  verified: boolean;
  /**
   * Whether the other delivery holds a different record with the same key and id.
   */
  changed: boolean;
}
/**
 * Items by how they changed from the old delivery to the new.
 */
export interface ComparedCaseChanges {
  /**
   * Only in the new delivery.
   */
  new: ComparedCase[];
  /**
   * Only in the old delivery, although the new one holds all the evidence of that case.
   */
  settled: ComparedCase[];
  /**
   * In both, as the new delivery states it.
   */
  still_open: ComparedCase[];
  /**
   * Only in the old delivery, and the new one lacks evidence of that case, so nothing settled it.
   */
  withdrawn: ComparedCase[];
}
/**
 * A case in either delivery.
 */
export interface ComparedCase {
  /**
   * Its id.
   */
  case_id: string | null;
  /**
   * Its status in the old delivery; none if absent.
   */
  old_status: CaseStatus | null;
  /**
   * Its status in the new delivery; none if absent.
   */
  new_status: CaseStatus | null;
  /**
   * Its headline in the new delivery if it is `new` or `still_open`, and otherwise in the old one.
   */
  headline: string;
}
/**
 * Items by how they changed from the old delivery to the new.
 */
export interface ComparedItemChanges {
  /**
   * Only in the new delivery.
   */
  new: ComparedItem[];
  /**
   * Only in the old delivery, although the new one holds all the evidence of that case.
   */
  settled: ComparedItem[];
  /**
   * In both, as the new delivery states it.
   */
  still_open: ComparedItem[];
  /**
   * Only in the old delivery, and the new one lacks evidence of that case, so nothing settled it.
   */
  withdrawn: ComparedItem[];
}
/**
 * A finding, flag or need in either delivery.
 */
export interface ComparedItem {
  /**
   * Its code, or the reason of a need.
   */
  code: Code;
  /**
   * The case it belongs to.
   */
  case_id: string | null;
  /**
   * The record that a finding concerns.
   */
  event_id: string | null;
  /**
   * The key that signed or sealed its subject, or whose holder can meet a need.
   */
  public_key: Hex32 | null;
  /**
   * What was found, or what to ask for.
   */
  detail: string;
}
