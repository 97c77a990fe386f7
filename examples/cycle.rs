//! Proposes a note in a scratch vault, confirms it, and prints what an agent is given each time.

use multi_agent_memory::{Caller, Clock, Draft, Memory, Scope, Search, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let home = tempfile::tempdir()?;
    let settings = Settings::new(home.path().join("vault"), home.path().join("state"));
    let memory =
        Memory::new(settings, Caller::default().within(Scope::Project, "shop"), Clock::System);
    let task = Search::new("add a queue for invoices");

    let candidate = memory.propose(&Draft::new("Queues run on Postgres; no Redis."))?;
    println!("{}\n", memory.context(&task)?.text);

    memory.confirm(&[&candidate.id])?;
    println!("{}", memory.context(&task)?.text);
    Ok(())
}
