//! Progress as it goes between SQLite and a browser's entries, whatever was done on each side.

use super::Store;
use browser::progress::{Entries, StoredProgress};
use course::progress::drafts::{Claim, DraftChange};
use course::progress::{Progress, QuestionId, Record, State};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

const IDS: [QuestionId; 3] = [QuestionId("a", "1"), QuestionId("a", "2"), QuestionId("b", "1")];

/// What to do, to which question, and with what.
type Deed = (u8, usize, u8);

fn deeds() -> impl Strategy<Value = Vec<Deed>> {
    prop::collection::vec((0..8u8, 0..IDS.len(), 0..4u8), 0..14)
}

fn act(progress: &dyn Progress, deeds: &[Deed]) {
    for &(kind, question, with) in deeds {
        let id = IDS[question];
        let seed = progress.seeds().unwrap().of(id.0);
        match kind {
            0..=2 => progress.record_attempt(id, seed, &with.to_string(), with == 0),
            3 => progress.take_hint(id, 2),
            4 => progress.record_reveal(id),
            5 => progress.reset(&IDS[question..]),
            6 => progress.undo_reset(progress.latest_reset().unwrap().map_or(9, |it| it.0)),
            _ => {
                let (text, writer) = (Some(with.to_string()), (with % 2).to_string());
                let change = DraftChange { text, base: with.into(), writer, claim: Claim::Fresh };
                progress.draft(&id.name(), Some(change)).map(drop)
            }
        }
        .unwrap();
    }
}

fn carry(from: &dyn Progress, to: &dyn Progress) -> (usize, usize) {
    let file = from.record().unwrap().to_json().unwrap();
    let merged = to.merge(&Record::parse(file.as_bytes()).unwrap()).unwrap();
    (merged.questions, merged.drafts)
}

fn texts(progress: &dyn Progress, id: QuestionId) -> BTreeSet<String> {
    let draft = progress.draft(&id.name(), None).unwrap();
    draft.earlier.into_iter().map(|it| it.text).chain(draft.text).collect()
}

fn store() -> (tempfile::TempDir, Store) {
    let home = tempfile::tempdir().unwrap();
    let store = Store::open(home.path()).unwrap();
    store.with(|db| db.pragma_update(None, "synchronous", "OFF")).unwrap();
    (home, store)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(150)
    })]

    #[test]
    fn both_hosts_keep_the_same_progress(deeds in deeds()) {
        let ((_home, store), empty) = (store(), Entries::new());
        let page = StoredProgress::new(&empty, 0, 7);
        act(&store, &deeds);
        act(&page, &deeds);
        prop_assert_eq!(store.latest_reset().unwrap(), page.latest_reset().unwrap());
        for id in IDS {
            prop_assert_eq!(store.of(id).unwrap(), page.of(id).unwrap());
            prop_assert_eq!(texts(&store, id), texts(&page, id));
        }
    }

    #[test]
    fn there_and_back_loses_nothing(shared in deeds(), here in deeds(), there in deeds()) {
        let ((_home, store), empty) = (store(), Entries::new());
        let page = StoredProgress::new(&empty, 0, 7);
        act(&store, &shared);
        carry(&store, &page);
        act(&store, &here);
        act(&page, &there);
        let sides = [&store as &dyn Progress, &page];
        let before = IDS.map(|id| sides.map(|side| (side.of(id).unwrap(), texts(side, id))));
        carry(&store, &page);
        carry(&page, &store);
        prop_assert_eq!((carry(&store, &page), carry(&page, &store)), ((0, 0), (0, 0)));
        for (id, [(one, own_texts), (other, other_texts)]) in IDS.into_iter().zip(before) {
            let after = store.of(id).unwrap();
            let theirs = page.of(id).unwrap();
            prop_assert_eq!((after.state, after.attempts), (theirs.state, theirs.attempts));
            let best = [State::Solved, State::Revealed, State::Missed, State::New]
                .into_iter()
                .find(|state| [one.state, other.state].contains(state));
            prop_assert_eq!((Some(after.state), after.hints), (best, one.hints.max(other.hints)));
            prop_assert!((one.attempts.max(other.attempts)..=one.attempts + other.attempts).contains(&after.attempts));
            for side in sides {
                prop_assert_eq!(texts(side, id), &own_texts | &other_texts);
            }
        }
    }
}

#[test]
fn an_exercise_keeps_the_seed_with_which_it_was_begun() {
    let ((_home, store), empty) = (store(), Entries::new());
    let (page, own) = (StoredProgress::new(&empty, 0, u64::MAX), store.seeds().unwrap().own);
    act(&store, &[(0, 0, 1)]);
    act(&page, &[(0, 1, 1), (7, 2, 1)]);
    carry(&page, &store);
    let seeds = store.seeds().unwrap();
    assert_eq!(["a", "b", "c"].map(|it| seeds.of(it)), [own, u64::MAX, own]);

    let newcomer = StoredProgress::new(&empty, 0, 3);
    carry(&store, &newcomer);
    assert_eq!(newcomer.seeds().unwrap(), seeds);
}
