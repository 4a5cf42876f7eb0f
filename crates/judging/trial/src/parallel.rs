//! Does work side by side, and hands the results over in order.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{mpsc, Mutex};
use std::thread;

/// How many items each job may get ahead of a slow one. Their results wait in memory.
const LEAD_PER_JOB: usize = 16;

/// Does `work` on up to `jobs` items at a time, and gives each result to `consume`, on this thread
/// and in the items' order, until that breaks. Items are taken only as they are needed.
pub fn in_order<T: Send, R: Send, B>(
    jobs: NonZeroUsize,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut consume: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut items = items.into_iter().fuse();
    if jobs.get() == 1 {
        return items.map(work).try_for_each(consume);
    }
    let (assign, tasks) = mpsc::channel::<(T, mpsc::Sender<R>)>();
    let (tasks, is_over) = (Mutex::new(tasks), AtomicBool::new(false));
    let next_task = || tasks.lock().ok()?.recv().ok();
    let worker = || {
        while let Some((item, result)) = next_task().filter(|_| !is_over.load(Ordering::Relaxed)) {
            let _ = result.send(work(item));
        }
    };
    thread::scope(|scope| {
        // Dropped before the scope waits for the workers, which ends them.
        let assign = assign;
        let (mut awaited, mut workers) = (VecDeque::new(), 0..jobs.get());
        let flow = loop {
            let room = jobs.get().saturating_mul(LEAD_PER_JOB) - awaited.len();
            for item in items.by_ref().take(room) {
                let (sender, receiver) = mpsc::channel();
                let _ = assign.send((item, sender));
                awaited.push_back(receiver);
                if workers.next().is_some() {
                    scope.spawn(worker);
                }
            }
            // A result fails to come only if its worker panicked, which the scope passes on.
            match awaited
                .pop_front()
                .and_then(|result| result.recv().ok())
                .map(&mut consume)
            {
                Some(ControlFlow::Continue(())) => {}
                Some(stop) => break stop,
                None => break ControlFlow::Continue(()),
            }
        };
        is_over.store(true, Ordering::Relaxed);
        flow
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn works_side_by_side_keeps_the_order_and_takes_few_items_ahead() {
        let (all_at_work, mut taken, mut results) = (Barrier::new(3), 0, Vec::new());
        let flow = in_order(
            NonZeroUsize::new(3).unwrap(),
            (0_usize..).inspect(|_| taken += 1),
            |item| {
                if item < 3 {
                    all_at_work.wait();
                }
                item
            },
            |result| {
                results.push(result);
                match result {
                    499 => ControlFlow::Break("enough"),
                    _ => ControlFlow::Continue(()),
                }
            },
        );
        assert_eq!(flow, ControlFlow::Break("enough"));
        assert_eq!(results, Vec::from_iter(0..500));
        assert!(taken < 500 + 3 * LEAD_PER_JOB, "{taken}");
    }
}
