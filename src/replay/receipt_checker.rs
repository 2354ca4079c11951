//! Caches the signature results of receipts, and divides the receipts between shares.

use crate::input::{ContentId, Memo, Share};

/// Whether each signature of a triple is valid, in the order of `Scheme::ALL`.
pub(crate) type TripleValidity = [bool; 3];

pub(crate) type ReceiptMemo = Memo<TripleValidity>;

pub(crate) struct ReceiptChecker<'a> {
    memo: &'a ReceiptMemo,
    share: Option<Share>,
}

impl<'a> ReceiptChecker<'a> {
    pub(crate) fn new(memo: &'a ReceiptMemo) -> Self {
        Self { memo, share: None }
    }

    /// The receipts of other shares count as invalid, so the caller must discard the report.
    pub(crate) fn for_share(memo: &'a ReceiptMemo, share: Share) -> Self {
        Self { memo, share: Some(share) }
    }

    /// `receipt_id` must identify the signatures, the message and the key that `verify_triple` uses.
    pub(super) fn check_receipt(
        &mut self,
        receipt_id: Option<ContentId>,
        verify_triple: &dyn Fn() -> TripleValidity,
    ) -> TripleValidity {
        if self.share.as_mut().is_some_and(|share| !share.claim_task(1)) {
            return [false; 3];
        }
        self.memo.get_value(receipt_id).unwrap_or_else(|| {
            let validity = verify_triple();
            self.memo.set_value(receipt_id, validity);
            validity
        })
    }
}
