from dialogsim.cli.app import main

main()
