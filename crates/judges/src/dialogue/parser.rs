//! The strict parser between a contestant's bytes and a judge. It does no I/O, and its ruling
//! depends on the bytes alone, never on how they are cut into reads.

use std::cell::RefCell;
use std::future::Future;
use std::mem;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use runner::text::quoted;
use runner::{EmbeddedJudge, Ending, Fault, Outcome, OutputState, Stop};

use super::contestant::{Contestant, Judge};
use super::exchange::{Exchange, Expected, Message};

/// A token or a run of white space that is longer than this counts as endless.
const MAX_RUN_BYTES: usize = 1 << 16;

pub(crate) struct Parser<'a> {
    /// The judge's `play`, suspended at a read.
    judge: Pin<Box<dyn Future<Output = Result<(), Fault>> + 'a>>,
    exchange: Rc<RefCell<Exchange>>,
    token: Vec<u8>,
    white_space_run: usize,
    line_has_tokens: bool,
    questions_answered: usize,
    fault: Option<Fault>,
}

impl<'a> Parser<'a> {
    pub fn new(judge: &'a impl Judge) -> Self {
        let exchange = Rc::<RefCell<Exchange>>::default();
        let mut contestant = Contestant {
            exchange: exchange.clone(),
        };
        let mut parser = Self {
            judge: Box::pin(async move { judge.play(&mut contestant).await }),
            exchange,
            token: Vec::new(),
            white_space_run: 0,
            line_has_tokens: false,
            questions_answered: 0,
            fault: None,
        };
        parser.attempt(Self::resume_judge);
        parser
    }

    /// Hears the end of the output, and places the blame.
    pub fn finish(&mut self, stop: Stop) -> Outcome {
        let ending = Ending::from(stop);
        self.hear_end(ending.output_is_whole());
        Outcome::new(
            runner::blame(self.output_state(), &ending),
            self.questions(),
        )
    }

    fn expected(&self) -> Expected {
        self.exchange.borrow().expected
    }

    /// Takes a step unless there has been a fault, and keeps the fault that it finds.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Fault>) {
        if self.fault.is_none() {
            if let Err(fault) = step(self) {
                let mut exchange = self.exchange.borrow_mut();
                self.fault = Some(exchange.locate(fault));
                if let Some(refusal) = exchange.due_refusal() {
                    exchange.say(refusal);
                }
            }
        }
    }

    /// Runs the judge up to its next read, or to its end.
    fn resume_judge(&mut self) -> Result<(), Fault> {
        let context = &mut Context::from_waker(Waker::noop());
        if let Poll::Ready(ruling) = self.judge.as_mut().poll(context) {
            ruling?;
            self.exchange.borrow_mut().expected = Expected::Nothing;
        }
        Ok(())
    }

    fn hear_byte(&mut self, byte: u8) -> Result<(), Fault> {
        if !byte.is_ascii_whitespace() {
            self.white_space_run = 0;
            self.token.push(byte);
            if self.token.len() > MAX_RUN_BYTES {
                let start = quoted(&self.token);
                return Err(Fault::malformed(format!("an endless token: {start}")));
            }
            return Ok(());
        }
        self.white_space_run += 1;
        if self.white_space_run > MAX_RUN_BYTES {
            return Err(Fault::malformed("endless white space"));
        }
        if !self.token.is_empty() {
            self.end_token()?;
        }
        if byte == b'\n' {
            self.end_line()?;
        }
        Ok(())
    }

    /// What the token in hand has to be. The judge moves past each optional keyword that is not
    /// `possible`.
    fn expected_of_token(
        &mut self,
        possible: fn(Expected, &[u8]) -> bool,
    ) -> Result<Expected, Fault> {
        loop {
            let expected = self.expected();
            if self.line_has_tokens && self.exchange.borrow().awaits_new_message() {
                return Ok(Expected::LineEnd);
            }
            match expected {
                Expected::KeywordOrOther(_) if !possible(expected, &self.token) => {
                    self.exchange.borrow_mut().message = Message::None;
                    self.resume_judge()?;
                }
                _ => return Ok(expected),
            }
        }
    }

    fn end_token(&mut self) -> Result<(), Fault> {
        let expected = self.expected_of_token(Expected::accepts)?;
        if !expected.accepts(&self.token) {
            return Err(expected.unmet_by(&self.token));
        }
        self.line_has_tokens = true;
        let token = String::from_utf8_lossy(&self.token).into_owned();
        self.token.clear();
        self.exchange.borrow_mut().deliver(token);
        self.resume_judge()
    }

    /// The output was cut off, so its last token is at fault only if no ending could mend it.
    fn end_cut_token(&mut self) -> Result<(), Fault> {
        let expected = self.expected_of_token(Expected::could_accept)?;
        match expected.could_accept(&self.token) {
            true => Ok(()),
            false => Err(expected.unmet_by(&self.token)),
        }
    }

    fn end_line(&mut self) -> Result<(), Fault> {
        self.line_has_tokens = false;
        let mut exchange = self.exchange.borrow_mut();
        if let (Message::Line, Some(name)) = (exchange.message, exchange.expected.value_name()) {
            return Err(Fault::malformed(format!("the line ends before {name}")));
        }
        if !matches!(exchange.expected, Expected::LineEnd) {
            return Ok(());
        }
        exchange.message = Message::None;
        let is_question = exchange.count_question()?;
        drop(exchange);
        self.resume_judge()?;
        if is_question {
            self.questions_answered += 1;
            self.exchange.borrow_mut().question = None;
        }
        Ok(())
    }
}

impl EmbeddedJudge for Parser<'_> {
    fn hear(&mut self, bytes: &[u8]) {
        self.attempt(|parser| bytes.iter().try_for_each(|&byte| parser.hear_byte(byte)));
    }

    fn hear_end(&mut self, is_whole: bool) {
        let has_token = !self.token.is_empty();
        if is_whole && (has_token || self.line_has_tokens) {
            // The contestant ended its output on purpose, so its last line needs no line break.
            self.hear(b"\n");
        } else if has_token {
            self.attempt(Self::end_cut_token);
        }
    }

    fn take_replies(&mut self) -> Vec<u8> {
        mem::take(&mut self.exchange.borrow_mut().unsent)
    }

    fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    fn has_answer(&self) -> bool {
        matches!(self.expected(), Expected::Nothing)
    }

    fn has_refused(&self) -> bool {
        self.has_fault() && self.exchange.borrow().due_refusal().is_some()
    }

    fn output_state(&self) -> OutputState {
        let exchange = self.exchange.borrow();
        let missing = match (&self.fault, exchange.message) {
            (Some(fault), _) => return OutputState::Faulty(fault.clone()),
            _ if self.has_answer() => return OutputState::Answered,
            (_, Message::Answer { values_given }) if values_given > 0 => {
                format!("the output ended after only {values_given} of the answer's values")
            }
            _ => "the output ended before the answer".to_owned(),
        };
        OutputState::Unfinished(exchange.locate(Fault::malformed(missing)))
    }

    fn questions(&self) -> usize {
        self.questions_answered
    }
}
