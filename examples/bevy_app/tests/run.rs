use std::process::Command;

#[test]
fn cpp_and_rust_systems_move_the_same_balls() {
    let output = Command::new(env!("CARGO_BIN_EXE_ontic-bevy-app")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "red: x = 3, height = 0.75, bounces = 3\nblue: x = 6, height = 8.25, bounces = 1\n"
    );
}
