from riemetric.cli.main import main

raise SystemExit(main())
