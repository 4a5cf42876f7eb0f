//! Passes events from the threads that play to the caller's sink, and keeps the totals.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::{io, panic, thread};

use anyhow::Result;
use package_formats::{Package, Topic};
use trial::{Overall, Sink};

use crate::event::{Event, LabelStatus, Summary};

/// The end of the stream of events that the caller's thread holds.
pub struct Teller<'a> {
    sink: Sink<'a, Event>,
    fails_fast: bool,
    pub summary: Summary,
}

/// The end that the threads at work hold.
pub struct Relay {
    events: Sender<Event>,
    fails_fast: bool,
    is_over: AtomicBool,
}

impl<'a> Teller<'a> {
    pub fn new(sink: Sink<'a, Event>, fails_fast: bool) -> Self {
        let summary = Summary::default();
        Self {
            sink,
            fails_fast,
            summary,
        }
    }

    pub fn tell(&mut self, event: Event) -> io::Result<()> {
        match &event {
            Event::Remarked(remark) => self.summary.remarks.push(remark.clone()),
            Event::Settled(row) => self.summary.statuses.push(row.status.clone()),
            _ => {}
        }
        (self.sink)(event)
    }

    /// Tells what was found in reading `package`, on the topics that `matter`.
    pub fn tell_remarks(&mut self, package: &Package, matter: &[Topic]) -> io::Result<()> {
        let mut remarks = package
            .remarks
            .iter()
            .filter(|it| matter.contains(&it.topic));
        remarks.try_for_each(|remark| self.tell(Event::Remarked(remark.clone())))
    }

    /// Whether to do no more.
    pub fn is_over(&self) -> bool {
        self.fails_fast && self.summary.overall() != Overall::Passed
    }

    /// Does `work` on another thread, and tells each of its events as it comes.
    pub fn during<R: Send>(&mut self, work: impl FnOnce(&Relay) -> Result<R> + Send) -> Result<R> {
        let (events, received) = mpsc::channel();
        let relay = Relay {
            events,
            fails_fast: self.fails_fast,
            is_over: AtomicBool::new(self.is_over()),
        };
        thread::scope(|scope| {
            let worker = scope.spawn(move || work(&relay));
            // If the sink fails, the receiver goes, which is how the worker learns of it.
            let told = received.into_iter().try_for_each(|event| self.tell(event));
            let done = worker.join().unwrap_or_else(|it| panic::resume_unwind(it));
            told?;
            done
        })
    }

    pub fn finish(self) -> io::Result<Overall> {
        let overall = self.summary.overall();
        (self.sink)(Event::Finished(self.summary))?;
        Ok(overall)
    }
}

impl Relay {
    pub fn tell(&self, event: Event) -> Result<()> {
        if let Event::Settled(row) = &event {
            let has_failed = matches!(
                row.status,
                LabelStatus::Missed(_) | LabelStatus::Unjudged(_)
            );
            self.is_over
                .fetch_or(self.fails_fast && has_failed, Ordering::Relaxed);
        }
        let sent = self.events.send(event);
        Ok(sent.map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe))?)
    }

    /// Whether to start on no further submission.
    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }
}
