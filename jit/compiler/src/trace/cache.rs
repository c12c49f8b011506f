//! A data cache that starts empty, brings in a line on a load or a store alike, and drops the line
//! that was used longest ago.

use base::flags::CacheShape;

pub struct Cache {
    shape: CacheShape,
    /// The numbers of the lines in each set, the most recently used first.
    sets: Vec<Vec<u64>>,
}

impl Cache {
    pub fn new(shape: CacheShape) -> Cache {
        Cache { shape, sets: vec![Vec::new(); (shape.bytes / shape.line / shape.ways) as usize] }
    }

    /// Makes an access, and says whether it missed. One that spans two lines misses once at most.
    pub fn misses(&mut self, address: u64, bytes: u64) -> bool {
        let mut has_missed = false;
        for line in
            address / self.shape.line..=address.saturating_add(bytes.max(1) - 1) / self.shape.line
        {
            let count = self.sets.len() as u64;
            let set = &mut self.sets[(line % count) as usize];
            if let Some(way) = set.iter().position(|&it| it == line) {
                set[..=way].rotate_right(1);
            } else {
                set.insert(0, line);
                set.truncate(self.shape.ways as usize);
                has_missed = true;
            }
        }
        has_missed
    }
}
