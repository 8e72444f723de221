from explicitate.cli.main import main

main()
