//! A progress bar on standard error, for long work on a terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::ProgressStyle;
use xc_integrate::Progress;

/// Work that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const STEPS: f64 = 1000.0;

/// The bar goes away when this is dropped.
pub struct ProgressBar {
    state: Arc<Mutex<State>>,
    progress: Progress,
    /// Hanging up wakes the painter at once.
    painter: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

#[derive(Clone, Copy, Default)]
struct State {
    stage: &'static str,
    /// The file or frame in hand, from 0, and how many there are.
    place: usize,
    count: usize,
}

impl ProgressBar {
    pub fn start(progress: Progress) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let painter = std::io::stderr().is_terminal().then(|| {
            let (sender, receiver) = mpsc::channel();
            let (state, progress) = (state.clone(), progress.clone());
            (sender, thread::spawn(move || paint(&receiver, &state, &progress)))
        });
        Self { state, progress, painter }
    }

    /// Names the work that starts now.
    pub fn show(&self, stage: &'static str) {
        // The command never cancels, so this cannot fail.
        self.progress.begin(1).ok();
        locked(&self.state).stage = stage;
    }

    pub fn set_place(&self, place: usize, count: usize) {
        let mut state = locked(&self.state);
        (state.place, state.count) = (place, count);
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Some((sender, painter)) = self.painter.take() {
            drop(sender);
            painter.join().ok();
        }
    }
}

fn locked(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn paint(stop: &mpsc::Receiver<()>, state: &Mutex<State>, progress: &Progress) {
    let (start, goes_on) =
        (Instant::now(), |pause| stop.recv_timeout(pause) == Err(RecvTimeoutError::Timeout));
    if !goes_on(DELAY) {
        return;
    }
    let style = ProgressStyle::with_template("{msg:26} {wide_bar} {percent:>3}% {elapsed:>4}");
    let bar = indicatif::ProgressBar::new(STEPS as u64).with_elapsed(start.elapsed());
    bar.set_style(style.expect("the template is valid"));
    while goes_on(TICK) {
        let State { stage, place, count } = *locked(state);
        // Of many geometries, the bar shows how many are done; of one, how far its sweep over the grid is.
        let (message, fraction) = match count {
            0 | 1 => (stage.to_owned(), progress.fraction()),
            _ => (format!("{} of {count}: {stage}", place + 1), place as f64 / count as f64),
        };
        bar.set_message(message);
        bar.set_position((fraction * STEPS) as u64);
    }
    bar.finish_and_clear();
}
