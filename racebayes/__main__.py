from racebayes.cli import main

main()
