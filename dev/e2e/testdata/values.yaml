greeting: from-file
audience: from-file
