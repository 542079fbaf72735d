from gh_bringup.cli import main

main()
