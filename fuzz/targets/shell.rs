#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| multi_agent_memory::fuzzing::shell(bytes));
