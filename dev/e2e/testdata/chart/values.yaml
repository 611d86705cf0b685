greeting: default
audience: default
