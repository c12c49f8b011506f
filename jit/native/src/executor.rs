//! The executor that runs an image's bytes on the processor.

use crate::child::EntryPoints;
use crate::loader::Loaded;
use crate::supervisor::{self, Streams};
use base::Error;
use std::ffi::CString;
use std::io;
use x64::{Execution, Executor, Image, Invocation};

/// It forks, so the process must have one thread and no secrets.
pub struct Native {
    pub streams: Streams,
    /// Something to get done while the program runs.
    pub meanwhile: fn(),
}

impl Executor for Native {
    fn run(&self, image: &Image, invocation: &Invocation) -> Result<Execution, Error> {
        if image.needs_popcnt && !is_x86_feature_detected!("popcnt") {
            let message = "this processor lacks `popcnt`, which the program needs. A virtual \
                           machine gets it with a newer processor model";
            return Err(Error::System(message.into()));
        }
        let loaded = Loaded::new(image, !invocation.watched.is_empty())?;
        let entry = entry(image, invocation, &loaded)?;
        let (end, [stdout, stderr]) =
            supervisor::execute(&loaded, &entry, &invocation.limits, self.streams, self.meanwhile)?;
        let counters = loaded.words(&image.counters).collect();
        let watched = invocation.watched.iter().flat_map(|range| loaded.words(range)).collect();
        Ok(Execution { end, stdout, stderr, counters, watched })
    }
}

fn entry(image: &Image, invocation: &Invocation, loaded: &Loaded) -> io::Result<EntryPoints> {
    let addresses =
        |offsets: &[u64]| offsets.iter().map(|&offset| loaded.address(offset)).collect();
    let arguments = invocation.arguments.iter().map(|word| CString::new(&**word));
    Ok(EntryPoints {
        main: loaded.address(invocation.main),
        constructors: addresses(&invocation.constructors),
        destructors: addresses(&invocation.destructors),
        thread_block: image.thread_block.map(|(offset, layout)| (loaded.address(offset), layout)),
        arguments: arguments.collect::<Result<_, _>>()?,
    })
}
