; Part of the installer and the uninstaller. A program that runs cannot be replaced, and nor can its libraries.
!macro RefuseIfRunning program
  IfFileExists "$INSTDIR\bin\${program}" 0 +7
  ClearErrors
  FileOpen $0 "$INSTDIR\bin\${program}" a
  IfErrors 0 +3
    MessageBox MB_OK|MB_ICONSTOP "Highwater is running. Close its windows and end its commands, then try again." /SD IDOK
    Abort
  FileClose $0
!macroend
!insertmacro RefuseIfRunning highwater.exe
!insertmacro RefuseIfRunning highwater.com
!macroundef RefuseIfRunning
