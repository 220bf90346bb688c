DEMO_PROJECT = "demo"
