# What counts as dementia, and the groups that become features. Edit them to suit your site.
#
# The paper's own lists are in a supplement that we did not have. These are ours: they are
# model-made, and no clinician has checked them.
#
# concepts  match themselves and their descendants in CONCEPT_ANCESTOR.
# icd9, icd10  match source codes that begin so.
# A list of terms matches, as whole words in any case, in a row's source value, its concept's
# name, or the name of a standard ancestor.

diagnoses:
  dementia:
    concepts:
      4182210: Dementia
      378419: Alzheimer's disease
      4043241: Familial Alzheimer's disease of early onset
      443605: Vascular dementia
      380701: Lewy body disease
      4043378: Frontotemporal dementia
    icd9: ["290.0", "290.1", "290.2", "290.3", "290.4", "294.1", "294.2", "331.0", "331.1", "331.2", "331.7", "331.82"]
    icd10: [F00, F01, F02, F03, G30, G31.0, G31.1, G31.83]
  mci:
    concepts:
      4297400: Mild cognitive disorder
      439795: Minimal cognitive impairment
    icd9: ["331.83"]
    icd10: [G31.84]

dementia_drugs:
  concepts: {715997: donepezil, 701322: memantine, 733523: rivastigmine, 757627: galantamine, 836654: tacrine}
  terms: [donepezil, memantine, rivastigmine, galantamine, tacrine, aricept, namenda, namzaric, exelon, razadyne]

drugs:
  Anticholinergics: [oxybutynin, tolterodine, solifenacin, darifenacin, fesoterodine, trospium, flavoxate, dicyclomine, hyoscyamine, propantheline, scopolamine, glycopyrrolate, clidinium, methscopolamine]
  Anticonvulsants: [gabapentin, carbamazepine, oxcarbazepine, valproate, valproic acid, divalproex, phenytoin, phenobarbital, primidone, topiramate, levetiracetam, lamotrigine, pregabalin, zonisamide]
  Antidepressants: [sertraline, amitriptyline, nortriptyline, imipramine, desipramine, clomipramine, doxepin, protriptyline, trimipramine, amoxapine, paroxetine, fluoxetine, citalopram, escitalopram, fluvoxamine, venlafaxine, duloxetine, mirtazapine, trazodone, bupropion]
  Antihistamines: [hydroxyzine, diphenhydramine, chlorpheniramine, brompheniramine, carbinoxamine, clemastine, cyproheptadine, dimenhydrinate, doxylamine, meclizine, promethazine, triprolidine]
  Antiparkinsonian agents: [levodopa, benztropine, trihexyphenidyl, biperiden, procyclidine, amantadine, pramipexole, ropinirole, selegiline, rasagiline, entacapone]
  Antipsychotics: [quetiapine, olanzapine, risperidone, aripiprazole, clozapine, ziprasidone, paliperidone, haloperidol, chlorpromazine, thioridazine, perphenazine, fluphenazine, trifluoperazine, loxapine, pimozide]
  Benzodiazepines: [lorazepam, alprazolam, clonazepam, diazepam, temazepam, oxazepam, chlordiazepoxide, clorazepate, triazolam, flurazepam, estazolam]
  Hypnotics: [zolpidem, zaleplon, eszopiclone, zopiclone, butalbital, meprobamate]
  Opioids: [tramadol, hydrocodone, oxycodone, morphine, codeine, fentanyl, hydromorphone, methadone, meperidine, oxymorphone, tapentadol, buprenorphine]
  Muscle relaxants: [cyclobenzaprine, methocarbamol, carisoprodol, orphenadrine, tizanidine, baclofen, metaxalone, chlorzoxazone]
  Proton pump inhibitors: [omeprazole, esomeprazole, pantoprazole, lansoprazole, dexlansoprazole, rabeprazole]
  H2 blockers: [famotidine, ranitidine, cimetidine, nizatidine]

# A row whose own text has one of these is no procedure in this sense.
examinations: [auscultation, examination, assessment, screening, test, testing, measurement, monitoring, education, rehabilitation, imaging, scan, ct, mri, tomography, resonance, ultrasound, ultrasonography, echocardiography, radiography, x-ray]
procedures:
  Abdomen: [cholecystectomy, abdomen, abdominal, appendectomy, colectomy, colonoscopy, laparoscopy, laparotomy]
  Cardiac: [cardiac catheterization, cardiac, heart, coronary, cardioversion, pacemaker]
  Intracranial: [craniotomy, intracranial, brain, craniectomy]
  Joint: [knee arthroplasty, joint, arthroplasty, arthroscopy, arthrocentesis, knee replacement, hip replacement]
  Skin: [skin biopsy, skin, debridement]
  Spine: [laminectomy, spine, spinal, vertebral, discectomy, vertebroplasty]
  Thoracic: [thoracotomy, thorax, thoracic, lung, thoracentesis, bronchoscopy]

# Output of an NLP system, in OBSERVATION or NOTE_NLP. A row counts if its text names an activity
# and an impairment, and neither the text nor the row's value is a denial.
impairments: [difficulty, difficulties, unable, cannot, impaired, impairment, dependent, assistance, help, fsa, adl, iadl]
denials: ["no", not, none, without, denies, independent]
function:
  Bathing: [bathing, bath, bathe, showering]
  Dressing: [dressing, dress]
  Feeding: [feeding, feed, eating, eat]
  Toileting: [toileting, toilet]
  Transferring: [transferring, transfer]
  Walking: [walking, walk, mobility, ambulating]
  Preparing food: [preparing food, foodpreparing, food preparation, preparing meals, cooking]
  Managing medication: [managing medication, managing medications, medication management]
  Managing money: [managing money, finances]
  Shopping: [shopping]
  Housework: [housework, housekeeping]
  Laundry: [laundry]
  Using transport: [using transport, transportation, driving]
  Using a telephone: [using a telephone, telephone, phone]
  Keeping appointments: [keeping appointments]
