//! Accepts connections on both loopback addresses, and answers each at once.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::http::{read_problem, Refusal, MAX_BODY_MIB};
use super::Problem;

/// The ports that the extension posts to as it is installed. The first is the least often taken.
pub const PORTS: [u16; 7] = [10043, 10042, 10045, 1327, 4244, 6174, 27121];
/// How long a connection may stay silent.
const PATIENCE: Duration = Duration::from_secs(10);

type Arrival = Result<Problem, Refusal>;

/// An endless iterator over the problems and refused requests that arrive, in order. Requests are
/// answered in the background, since the extension gives up after half a second. The port stays
/// taken until this process ends.
#[derive(Debug)]
pub struct Listener {
    port: u16,
    arrivals: Receiver<Arrival>,
}

impl Listener {
    /// Listens on `port` of the loopback addresses only; 0 means any free port.
    ///
    /// # Errors
    ///
    /// If the port is taken on either address, since `localhost` may mean that one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let mut sockets = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let bound = sockets[0].local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, bound)) {
            Ok(socket) => sockets.push(socket),
            Err(error) if error.kind() == ErrorKind::AddrInUse && port != 0 => return Err(error),
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Self::bind(0),
            // This machine has no IPv6.
            Err(_) => {}
        }
        let (sender, arrivals) = mpsc::channel();
        let sender = Arc::new(Mutex::new(sender));
        for socket in sockets {
            let sender = sender.clone();
            thread::spawn(move || {
                for stream in socket.incoming().flatten() {
                    let sender = sender.clone();
                    // A browser opens spare connections, and a silent one must not hold up the rest.
                    let _ = thread::Builder::new().spawn(move || serve(&stream, bound, &sender));
                }
            });
        }
        Ok(Self {
            port: bound,
            arrivals,
        })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }
}

impl Iterator for Listener {
    type Item = Arrival;

    fn next(&mut self) -> Option<Arrival> {
        self.arrivals.recv().ok()
    }
}

fn serve(mut stream: &TcpStream, port: u16, sender: &Mutex<Sender<Arrival>>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    if stream.peek(&mut [0])? == 0 {
        return Ok(());
    }
    let arrival = read_problem(stream, port);
    let status = arrival.as_ref().map_or_else(Refusal::status, |_| "200 OK");
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");

    // The reply lets the next problem come, and the lock keeps that one from overtaking.
    let sender = sender.lock().unwrap_or_else(PoisonError::into_inner);
    let replied = stream.write_all(reply.as_bytes());
    let _ = sender.send(arrival);
    drop(sender);
    replied?;

    // To close with a body unread would reset the connection, and lose the reply.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(MAX_BODY_MIB << 23), &mut io::sink()).map(drop)
}
