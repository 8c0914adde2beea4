from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("ttf_opensans", includes=["**/*-SemiBold.ttf", "**/*-ExtraBold.ttf"])
