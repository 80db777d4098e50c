from deadpan.cli import main

main()
