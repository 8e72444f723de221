from explicitate.app.cli import main

main()
