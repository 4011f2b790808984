from labelspread.cli.main import main

main()
